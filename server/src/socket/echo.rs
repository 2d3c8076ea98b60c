//! The connection code with an echo in place of a session, which is what WebSocket test suites need.

use std::env;

use futures_util::{SinkExt, StreamExt};
use lifejar_protocol::close;
use tokio::net::{TcpListener, TcpStream};
use tokio_tungstenite::tungstenite::Message;
use tokio_tungstenite::tungstenite::protocol::frame::Frame;
use tokio_tungstenite::tungstenite::protocol::frame::coding::{Data, OpCode};

use super::link::{Disconnect, Link};
use crate::audience::framing;
use crate::shares::Payer;

/// Autobahn's longest.
const LARGEST_MESSAGE: usize = 16 << 20;

async fn serve(listener: TcpListener) {
    while let Ok((mut socket, _)) = listener.accept().await {
        tokio::spawn(async move {
            socket.set_nodelay(true).unwrap();
            tokio_tungstenite::accept_async(&mut socket).await.unwrap();
            echo(socket).await;
        });
    }
}

async fn echo(socket: TcpStream) {
    let mut link = Link::new(socket, Vec::new(), LARGEST_MESSAGE, &Payer::server()).await;
    let outlet = link.outlet.clone();
    let disconnect = loop {
        outlet.flush();
        let condition = outlet.condition();
        if condition.broken {
            break Disconnect::Lost;
        }
        tokio::select! {
            message = link.next(), if !condition.crowded => match message {
                Ok(Message::Text(text)) => outlet.queue(framing::frame(Data::Text, text.as_bytes())),
                Ok(Message::Binary(bytes)) => outlet.queue(framing::frame(Data::Binary, &bytes)),
                Ok(_) => {}
                Err(disconnect) => break disconnect,
            },
            () = outlet.unblocked(), if condition.blocked => {}
            () = outlet.needs_attention() => {}
        }
    };
    link.part(disconnect).await;
}

/// `tests/autobahn` names a shell command in `ECHO_SUITE`, which then also gets its turn, with the address as `$1`.
#[tokio::test]
async fn the_link_echoes_and_closes_by_the_book() {
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let url = format!("ws://{}", listener.local_addr().unwrap());
    tokio::spawn(serve(listener));

    let (mut client, _) = tokio_tungstenite::connect_async(&url).await.unwrap();
    let large = Message::binary(vec![7; 1 << 20]);
    for message in [large.clone(), Message::Ping("?".into()), Message::text("ğ")] {
        client.send(message).await.unwrap();
    }
    for expected in [large, Message::Pong("?".into()), Message::text("ğ")] {
        assert!(client.next().await.unwrap().unwrap() == expected);
    }
    client.send(Message::Frame(Frame::message(vec![0xff], OpCode::Data(Data::Text), true))).await.unwrap();
    let Some(Ok(Message::Close(Some(farewell)))) = client.next().await else { panic!("there was no closing frame") };
    assert_eq!(u16::from(farewell.code), close::NOT_UTF8);

    if let Ok(suite) = env::var("ECHO_SUITE") {
        assert!(tokio::process::Command::new("sh").args(["-c", &suite, "sh", &url]).status().await.unwrap().success());
    }
}
