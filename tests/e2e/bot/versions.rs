//! The library and the program with servers of other releases, which these tests play.

use futures_util::{SinkExt, StreamExt};
use lifejar_bot::{Client, Error, Options};
use lifejar_engine::analysis::Mood;
use lifejar_engine::{Bitmap, Colour, Edge, Rule, Shape};
use lifejar_protocol::{
    Action, Command, Encoding, ErrorCode, Picture, Role, ServerMessage, Sign, Stamp, StopReason, Update, encode_delta,
    encode_snapshot,
};
use lifejar_tests::within;
use serde_json::{Value, json};
use tokio::net::{TcpListener, TcpStream};
use tokio_tungstenite::tungstenite::Message;
use tokio_tungstenite::tungstenite::handshake::server::{Request, Response};
use tokio_tungstenite::tungstenite::http;
use tokio_tungstenite::{WebSocketStream, accept_hdr_async};

use super::{bot, printed};

struct MockServer {
    listener: TcpListener,
    /// The latest that it speaks.
    protocol: u32,
}

struct MockConnection {
    socket: WebSocketStream<TcpStream>,
    query: String,
}

impl MockServer {
    async fn start(protocol: u32) -> MockServer {
        MockServer { listener: TcpListener::bind("127.0.0.1:0").await.unwrap(), protocol }
    }

    fn url(&self) -> String {
        self.listener.local_addr().unwrap().to_string()
    }

    async fn client(&self) -> Client {
        Client::connect(Options::new(&self.url()).unwrap()).await.unwrap()
    }

    /// The next connection, unless it asks for another protocol and is refused.
    async fn accept(&self) -> Option<MockConnection> {
        let mut query = String::new();
        #[allow(clippy::result_large_err)]
        let admit = |request: &Request, response: Response| {
            query = request.uri().query().unwrap().to_owned();
            if query.contains(&format!("protocol={}", self.protocol)) {
                return Ok(response);
            }
            let refusal = json!({"code": "bad_message", "message": "this server speaks protocol 1"});
            Err(http::Response::builder().status(400).body(Some(refusal.to_string())).unwrap())
        };
        let socket = accept_hdr_async(self.listener.accept().await.unwrap().0, admit).await.ok()?;
        Some(MockConnection { socket, query })
    }

    /// Accepts a connection, and opens it with a status that has these changes.
    async fn open(&self, changes: &Value, first: &Picture) -> MockConnection {
        let mut connection = self.accept().await.unwrap();
        let you = json!({"id": 1, "name": "Ada", "role": "visitor"});
        connection
            .say(json!({"type": "welcome", "protocol": self.protocol, "jar": "main", "epoch": "e", "you": you}))
            .await;
        connection.say(status(changes)).await;
        connection.show(snapshot(first, changes.get("edge").is_some())).await;
        connection
    }
}

impl MockConnection {
    async fn say(&mut self, message: Value) {
        self.socket.send(Message::text(message.to_string())).await.unwrap();
    }

    async fn show(&mut self, frame: Vec<u8>) {
        self.socket.send(Message::binary(frame)).await.unwrap();
    }

    async fn hear(&mut self) -> Value {
        serde_json::from_slice(&self.socket.next().await.unwrap().unwrap().into_data()).unwrap()
    }
}

/// A status of the first release, with some changes.
fn status(changes: &Value) -> Value {
    let mut status = json!({
        "type": "status", "running": true, "reason": null, "rested": false, "rate": 10, "width": 8, "height": 8,
        "edge": "dead", "rule": "B3/S23", "policy": "open", "on_still": "stop", "on_stale": "keep", "title": null,
        "available": true,
    });
    status.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
    status
}

/// One cell, which moves right with each frame.
fn picture(frame: u64) -> Picture {
    let shape = Shape { width: 8, height: 8, edge: Edge::Dead, rule: Rule::LIFE };
    let stamp = Stamp { frame, seq: frame, generation: frame, population: 1 };
    Picture { stamp, view: shape.rect(), shape, cells: Bitmap::from_cells(8, 8, [(frame as u32, 0)]) }
}

fn snapshot(picture: &Picture, with_unknown_edge: bool) -> Vec<u8> {
    const EDGE_AT: usize = 11;
    let mut bytes = encode_snapshot(Encoding::Packed, picture);
    if with_unknown_edge {
        assert_eq!(bytes[EDGE_AT - 2..=EDGE_AT], [8, 8, 1]);
        bytes[EDGE_AT] = 99;
    }
    bytes
}

fn delta(frame: u64) -> Vec<u8> {
    encode_delta(Encoding::Packed, &picture(frame - 1), &picture(frame))
}

#[tokio::test]
async fn the_client_falls_back_to_protocol_1() {
    let server = MockServer::start(1).await;
    let serving = async {
        assert!(server.accept().await.is_none());
        // Under protocol 1 the server does the predicting that a client cannot, so there is no need to move.
        server.open(&json!({"actual": {"rule": "B45/S34L"}}), &picture(1)).await
    };
    let (connection, client) = within("the opening", async { tokio::join!(serving, server.client()) }).await;
    assert!(connection.query.contains("frames=predicted"));
    assert_eq!((client.welcome().protocol, client.colour(), client.allowance_left()), (1, Colour::WILD, None));
    assert_eq!(client.replica().picture(), Some(&picture(1)));
}

#[tokio::test]
async fn the_client_survives_values_from_a_later_release() {
    let server = MockServer::start(2).await;
    let later = json!({"reason": "eclipse", "policy": "vote", "on_still": "shake", "on_stale": {"rain": 3}, "new": 1});
    let hand = json!({"id": 2, "name": "Bo", "x": 1, "y": 1, "colour": 42, "sign": "wave"});
    let serving = async {
        let mut connection = server.open(&later, &picture(1)).await;
        for message in [
            json!({"type": "weather", "rain": true}),
            json!({"type": "vitals", "seq": 1, "generation": 1, "population": 1, "mood": "giddy", "births": 0, "deaths": 0, "stale": false, "history": []}),
            json!({"type": "log", "entries": [{"seq": 1, "generation": 1, "time": 1, "action": "juggle", "colour": 42}]}),
            json!({"type": "hands", "cursors": [], "pokes": [], "signs": [hand]}),
            json!({"type": "presence", "count": 1, "visitors": [{"id": 2, "name": "Bo", "role": "judge"}]}),
        ] {
            connection.say(message).await;
        }
        connection.show(vec![200, 1, 2, 3]).await;
        connection.show(delta(2)).await;
        let id = connection.hear().await["id"].clone();
        connection.say(json!({"type": "error", "id": id, "code": "too_soon", "message": "wait"})).await;
    };
    let following = async {
        let mut client = server.client().await;
        assert_eq!(client.status().reason, Some(StopReason::Unknown));
        assert_eq!(client.status().actual["policy"], "vote");
        let mut next = async || match client.next().await.unwrap() {
            Update::Message(message) => message,
            other => panic!("{other:?}"),
        };
        assert_eq!(next().await, ServerMessage::Unknown);
        assert!(matches!(next().await, ServerMessage::Vitals(vitals) if vitals.mood == Mood::Unknown));
        assert!(matches!(next().await, ServerMessage::Log(log) if log.entries[0].action == Action::Unknown));
        assert!(matches!(next().await, ServerMessage::Hands(hands) if hands.signs[0].sign == Sign::Unknown));
        assert!(matches!(next().await, ServerMessage::Presence(here) if here.visitors[0].role == Role::Unknown));
        let answer = client.send(Command::Stop).await;
        assert!(matches!(answer, Err(Error::Refused(refusal)) if refusal.code == ErrorCode::Unknown));
        assert_eq!((client.faults(), client.replica().picture()), (0, Some(&picture(2))));
    };
    within("the exchange", async { tokio::join!(serving, following) }).await;
}

#[tokio::test]
async fn watch_takes_packed_frames_of_a_jar_that_it_cannot_run() {
    for later in [json!({"rule": "R5,C0,M1,S34..58,B34..45,NM"}), json!({"edge": "klein"})] {
        let server = MockServer::start(2).await;
        let serving = async {
            let first = server.open(&later, &picture(1)).await;
            let mut second = server.open(&later, &picture(2)).await;
            assert!(first.query.contains("frames=predicted") && second.query.contains("frames=packed"));
            second.show(delta(3)).await;
            (first, second)
        };
        let mut watch = bot(&server.url(), "watch --json --count 2");
        let (_connections, lines) = within("two frames", async { tokio::join!(serving, printed(&mut watch)) }).await;
        let frames: Vec<Value> = lines.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
        assert_eq!((&frames[0]["seq"], &frames[1]["seq"], &frames[1]["alive"]), (&json!(2), &json!(3), &json!(1)));
    }
}

#[tokio::test]
async fn the_client_hears_its_answer_before_it_moves_to_packed_frames() {
    let server = MockServer::start(2).await;
    let later = json!({"rule": "Wireworld"});
    let serving = async {
        let mut first = server.open(&json!({}), &picture(1)).await;
        let id = first.hear().await["id"].clone();
        first.say(status(&later)).await;
        // It does not fit, as a frame that was predicted by another rule would not.
        first
            .show(encode_delta(Encoding::Packed, &picture(0), &Picture { stamp: picture(2).stamp, ..picture(5) }))
            .await;
        assert_eq!(first.hear().await, json!({"id": 0, "type": "resync", "mismatch": false}));
        first.say(json!({"type": "ack", "id": id, "seq": 2, "generation": 2})).await;
        let second = server.open(&later, &picture(2)).await;
        assert!(second.query.contains("frames=packed"));
        (first, second)
    };
    let following = async {
        let mut client = server.client().await;
        let id = Some(client.post(Command::Stop).await.unwrap());
        while !matches!(client.next().await.unwrap(), Update::Message(ServerMessage::Ack(ack)) if ack.id == id) {}
        client.reach(2).await.unwrap();
        assert_eq!((client.faults(), client.replica().picture()), (0, Some(&picture(2))));
    };
    within("the move", async { tokio::join!(serving, following) }).await;
}
