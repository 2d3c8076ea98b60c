//! The library and the program as players with a colour, and under an allowance.

use lifejar_bot::{Client, Error, Options};
use lifejar_engine::Colour;
use lifejar_protocol::{Ask, Command, Encoding, ErrorCode, Feed};
use lifejar_tests::{Server, within};
use serde_json::json;

use super::{Said, bot, complaint, restart, run};

const EMPTY: &str = "--width 200 --height 32 --pattern xs0_0 --paused";

fn colour(number: u8) -> Colour {
    Colour::new(number).unwrap()
}

async fn connect(options: Options) -> Client {
    within("a client", Client::connect(options)).await.unwrap()
}

#[tokio::test]
async fn a_client_chooses_its_colour_and_reads_those_of_its_mirror() {
    for frames in [Encoding::Json, Encoding::Packed, Encoding::Predicted] {
        let server = Server::start(EMPTY).await;
        let options = Options::new(&server.url()).unwrap().frames(frames).colour(colour(3)).feed(Feed::Tally);
        let mut client = connect(options).await;
        assert_eq!((client.welcome().protocol, client.colour()), (2, colour(3)));
        client.send(Command::stamp("glider", 0, 0)).await.unwrap();
        client.send(Ask::Colour { colour: colour(8) }).await.unwrap();
        client.send(Command::stamp("block", 50, 20)).await.unwrap();
        let ack = client.send(Command::Step { count: 8 }).await.unwrap();
        within("the step", client.reach(ack.seq)).await.unwrap();

        let expected = [0, 0, 0, 5, 0, 0, 0, 0, 4];
        assert_eq!((client.replica().tally(), client.replica().colour(50, 20)), (expected, colour(8)));
        let has_tally = |client: &Client| client.tally().is_some_and(|feed| feed.tally == expected);
        within("the tally", client.until(has_tally)).await.unwrap();
        assert_eq!(client.faults(), 0);
    }
}

#[tokio::test]
async fn a_client_comes_back_in_the_colour_that_it_had() {
    let server = Server::start(EMPTY).await;
    let options = Options::new(&server.url()).unwrap();
    let mut chooser = connect(options.clone()).await;
    let mut other = connect(options).await;
    let given = other.colour();
    assert!(!given.is_wild() && given != chooser.colour());
    chooser.send(Ask::Colour { colour: Colour::WILD }).await.unwrap();

    let _server = restart(server, "--paused").await;
    for (client, expected) in [(&mut other, given), (&mut chooser, Colour::WILD)] {
        within("a reconnection", client.reconnect()).await.unwrap();
        assert_eq!(client.colour(), expected);
    }
}

#[tokio::test]
async fn the_program_edits_in_a_colour_and_counts_those_in_its_view() {
    let server = Server::start(EMPTY).await;
    for words in ["stamp glider 1 1 --colour Blue", "--colour 0 toggle 9 9", "stamp block 190 1 --colour 7"] {
        run(&server, words).await;
    }
    assert_eq!(run(&server, "watch --json --count 1").await["tally"], json!([1, 0, 5, 0, 0, 0, 0, 4, 0]));
    assert_eq!(
        run(&server, "watch --json --count 1 --view 0,0,9,9").await["tally"],
        json!([1, 0, 5, 0, 0, 0, 0, 0, 0])
    );
    assert!(complaint(&mut bot(&server.url(), "toggle 0 0 --colour 9")).await.contains("from 0 to 8, or one of wild"));
}

#[tokio::test]
async fn a_client_knows_what_is_left_of_its_allowance() {
    // One cell a minute comes back, which is longer than a test may wait.
    let server = Server::start(&format!("{EMPTY} --allowance 1")).await;
    let mut client = connect(Options::new(&server.url()).unwrap()).await;
    assert_eq!(client.allowance_left(), Some(1));
    client.send(Command::Toggle { x: 0, y: 0 }).await.unwrap();
    assert_eq!(client.allowance_left(), Some(0));
    let answer = client.send(Command::Toggle { x: 0, y: 0 }).await;
    assert!(matches!(answer, Err(Error::Refused(refusal)) if refusal.code == ErrorCode::RateLimited));

    for (allowance, left) in [(50, Some(50)), (0, None)] {
        server.order_as_operator("main", json!({"type": "configure", "allowance": allowance})).await;
        within("the status", client.until(|client| client.status().allowance == allowance)).await.unwrap();
        assert_eq!(client.allowance_left(), left);
    }
}

#[tokio::test]
async fn the_gardener_plants_in_its_colour_and_within_the_allowance() {
    let server = Server::start(&format!("{EMPTY} --allowance 3 --rate 0.1")).await;
    let mut garden = bot(&server.url(), "garden --colour green --every 0.1 --seed 1").spawn().unwrap();
    let mut log = Said::new(&mut garden.stderr);
    // Nothing else in the library is so small.
    assert!(log.line_with("planted").await.contains("blinker"));
    assert_eq!(server.describe("main").await["tally"], json!([0, 0, 0, 0, 0, 0, 0, 0, 3]));

    server.order_as_operator("main", json!({"type": "clear"})).await;
    log.line_with("left of its allowance").await;
    let metrics = server.get("/metrics").await;
    assert_eq!(metrics.status, 200);
    assert!(!metrics.text().contains(r#"code="rate_limited""#), "it was refused");
}
