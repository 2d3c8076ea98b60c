use futures_util::{SinkExt, StreamExt};
use lifejar_bot::{Client, Error, Options};
use lifejar_engine::{Bitmap, Edge, Rect, Rule, Shape};
use lifejar_protocol::{
    Ask, Command, Encoding, ErrorCode, Picture, Role, ServerMessage, Stamp, Status, Visitor, Welcome, close,
    encode_delta, encode_snapshot,
};
use lifejar_tests::{KEY, Launch, Server, within};
use tokio::net::TcpListener;
use tokio_tungstenite::tungstenite::Message;

use super::restart;

async fn connect(server: &Server, options: impl FnOnce(Options) -> Options) -> Client {
    within("a client", Client::connect(options(Options::new(&server.url()).unwrap()))).await.unwrap()
}

#[tokio::test]
async fn a_client_comes_back_as_it_was_unless_it_is_removed() {
    let server = Server::start("--width 300 --paused").await;
    let mut client = connect(&server, |options| options.name("Bo")).await;
    client.send(Ask::Rename { name: "Ada".into() }).await.unwrap();
    client.send(Ask::Auth { key: KEY.into() }).await.unwrap();
    client.send(Ask::View(Rect::new(256, 0, 9, 9))).await.unwrap();
    client.send(Command::Clear).await.unwrap();
    client.send(Command::Toggle { x: 299, y: 1 }).await.unwrap();

    let server = restart(server, "--paused").await;
    assert!(within("the loss", client.until(|_| false)).await.unwrap_err().is_transient());
    within("a reconnection", client.reconnect()).await.unwrap();
    assert_eq!((client.welcome().you.name.as_str(), client.welcome().you.role), ("Ada", Role::Keeper));
    assert_eq!((client.replica().view().x, client.replica().live_cells().collect()), (256, vec![(299, 1)]));

    let mut visitor = connect(&server, |options| options).await;
    client.send(Ask::Remove { visitor: visitor.welcome().you.id }).await.unwrap();
    let error = within("the removal", visitor.until(|_| false)).await.unwrap_err();
    assert!(matches!(error, Error::Closed(close::REMOVED)) && !error.is_transient(), "{error}");
}

#[tokio::test]
async fn a_client_comes_back_to_a_jar_that_has_shrunk_away_from_its_view() {
    let server = Server::start("--width 300 --paused").await;
    let mut client = connect(&server, |options| options.view(Rect::new(256, 0, 9, 9))).await;
    let _server = restart(server, "--width 20 --paused").await;
    within("a reconnection", client.reconnect()).await.unwrap();
    assert_eq!(client.replica().view(), Rect::new(0, 0, 20, 128));
}

#[tokio::test]
async fn a_patient_client_waits_out_a_rate_limit() {
    let server = Launch::limited().start("--paused").await;
    let mut client = connect(&server, |options| options).await;
    let mut accepted = 0;
    let refusal = loop {
        match client.send(Command::Clear).await {
            Ok(ack) if ack.seq < 100 => accepted = ack.seq,
            Err(Error::Refused(refusal)) => break refusal,
            other => panic!("{other:?}"),
        }
    };
    assert_eq!(refusal.code, ErrorCode::RateLimited);
    assert_eq!(within("the cooldown", client.send_patiently(Command::Clear)).await.unwrap().seq, accepted + 1);
    assert!(server.metric(r#"lifejar_refusals_total{code="rate_limited"}"#).await <= 3.0);
}

/// No real server sends a wrong frame, so this test plays one.
#[tokio::test]
async fn a_wrong_checksum_makes_the_client_ask_for_a_snapshot() {
    let shape = Shape { width: 4, height: 4, edge: Edge::Dead, rule: Rule::LIFE };
    let picture = |frame, x| {
        let stamp = Stamp { frame, seq: frame, ..Stamp::default() };
        Picture { stamp, view: shape.rect(), shape, cells: Bitmap::from_cells(4, 4, [(x, 0)]) }
    };
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let options = Options::new(&listener.local_addr().unwrap().to_string()).unwrap();
    let server = async {
        let mut socket = tokio_tungstenite::accept_async(listener.accept().await.unwrap().0).await.unwrap();
        for message in [
            Message::text(
                ServerMessage::Welcome(Welcome::new("main", "e", Visitor::new(1, "a", Role::Visitor))).to_json(),
            ),
            Message::text(ServerMessage::Status(Status::new(shape, 1.0, None)).to_json()),
            Message::binary(encode_snapshot(Encoding::Packed, &picture(1, 0))),
            Message::binary(encode_delta(Encoding::Packed, &picture(1, 1), &picture(2, 2))),
        ] {
            socket.send(message).await.unwrap();
        }
        let request = socket.next().await.unwrap().unwrap();
        assert_eq!(request, Message::text(r#"{"id":0,"type":"resync","mismatch":true}"#));
        socket.send(Message::binary(encode_snapshot(Encoding::Packed, &picture(2, 2)))).await.unwrap();
    };
    let client = async {
        let mut client = Client::connect(options).await.unwrap();
        client.reach(2).await.unwrap();
        assert_eq!((client.faults(), client.replica().picture()), (1, Some(&picture(2, 2))));
    };
    within("the mending", async { tokio::join!(server, client) }).await;
}

/// No signature says that a method's future may move between threads, but programs rely on it.
#[tokio::test(flavor = "multi_thread")]
async fn a_client_works_in_a_spawned_task() {
    let server = Server::start("--paused").await;
    let options = Options::new(&server.url()).unwrap();
    let task = tokio::spawn(async move {
        let mut client = Client::connect(options).await?;
        client.reconnect().await?;
        let ack = client.send_patiently(Command::Clear).await?;
        client.reach(ack.seq).await?;
        Ok::<_, Error>(client.replica().stamp().population)
    });
    assert_eq!(within("the task", task).await.unwrap().unwrap(), 0);
}
