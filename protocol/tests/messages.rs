use lifejar_engine::{Edge, Rule};
use lifejar_protocol::{
    Ack, Ask, Command, Encoding, ErrorCode, Id, Load, Moment, OnStill, Policy, Refusal, Request, Reseed, Role,
    ServerMessage, StopReason, Visitor,
};
use serde_json::json;

#[test]
fn every_request_reads_as_it_is_written() {
    for text in [
        r#"{"id":1,"type":"toggle","x":-1,"y":2}"#,
        r#"{"id":-1,"type":"set","cells":[[1,2],[3,4]],"alive":false}"#,
        r#"{"id":"a","type":"stamp","pattern":"3o!","x":1,"y":2}"#,
        r#"{"id":18446744073709551615,"type":"start"}"#,
        r#"{"type":"stop"}"#,
        r#"{"type":"step","count":10000}"#,
        r#"{"type":"clear"}"#,
        r#"{"type":"reseed","size":5,"ratio":1.0,"seed":9007199254740991}"#,
        r#"{"type":"load","pattern":[[],[0,true]],"x":null,"y":null,"grow":true,"adopt":false}"#,
        concat!(
            r#"{"type":"configure","rate":0.1,"width":1,"height":16384,"edge":"dead","rule":"B36/S23","#,
            r#""on_still":"continue","on_stale":null,"policy":"draw"}"#
        ),
        r#"{"type":"restore","seq":3,"generation":4}"#,
        r#"{"type":"view","x":1,"y":2,"width":3,"height":4}"#,
        r#"{"type":"auth","key":"k"}"#,
        r#"{"type":"resync","mismatch":true}"#,
        r#"{"type":"cursor","x":null,"y":null}"#,
        r#"{"type":"rename","name":"Ada"}"#,
        r#"{"type":"mute","visitor":7,"muted":false}"#,
        r#"{"type":"remove","visitor":7}"#,
        r#"{"type":"patch","x":1,"y":2,"width":3,"height":4,"pattern":"glider"}"#,
        r#"{"type":"colour","colour":8}"#,
        r#"{"type":"sign","sign":"look","x":1,"y":2}"#,
        r#"{"type":"sketch","cells":[[1,2]],"alive":false,"outline":{"x":1,"y":2,"width":3,"height":4}}"#,
    ] {
        assert_eq!(Request::parse(text).unwrap().to_json(), text);
    }
}

#[test]
fn absent_fields_take_their_defaults() {
    let read = |text| Request::parse(text).unwrap().ask;
    assert_eq!(read(r#"{"type":"step"}"#), Ask::from(Command::Step { count: 1 }));
    assert_eq!(read(r#"{"type":"reseed"}"#), Ask::from(Command::Reseed(Reseed::default())));
    assert_eq!((Reseed::default().size, Reseed::default().ratio, Reseed::default().seed), (None, 0.35, None));
    let load = Load::new("[[1]]");
    assert_eq!((load.x, load.y, load.grow, load.adopt), (None, None, false, true));
    assert_eq!(read(r#" { "pattern" : [[1]] , "type" : "load" } "#), Ask::from(Command::Load(load)));
}

#[test]
fn a_refusal_names_the_cause_and_keeps_the_id() {
    use ErrorCode::{BadMessage, TooLarge};
    for (fields, code, cause) in [
        (r#""x":1"#, BadMessage, "`type` is missing"),
        (r#""type":"explode""#, BadMessage, "unknown type `explode`"),
        (r#""type":"stop","now":true"#, BadMessage, "unknown field `now`"),
        (r#""type":"toggle","x":"1","y":1"#, BadMessage, "`x`: invalid type"),
        (
            r#""type":"toggle","x":1.5,"y":1"#,
            BadMessage,
            "`x`: invalid type: floating point `1.5`, expected an integer",
        ),
        (r#""type":"set","cells":[[1]],"alive":true"#, BadMessage, "expected [x, y]"),
        (r#""type":"set","cells":[[1,2,3]],"alive":true"#, BadMessage, "`cells`"),
        (r#""type":"step","count":0"#, BadMessage, "at least 1"),
        (r#""type":"step","count":1000000000000000"#, TooLarge, "up to 10000"),
        (r#""type":"reseed","ratio":1.5"#, BadMessage, "`ratio`"),
        (r#""type":"reseed","seed":9007199254740992"#, BadMessage, "`seed`"),
        (r#""type":"load","pattern":7"#, BadMessage, "`pattern`"),
        (r#""type":"load","pattern":"o!","x":1"#, BadMessage, "both `x` and `y`"),
        (r#""type":"configure","rate":0"#, BadMessage, "from 0.1 to 1000"),
        (r#""type":"configure","height":16385"#, TooLarge, "up to 16384"),
        (r#""type":"configure","rule":"B03/S23""#, BadMessage, "B0"),
        (r#""type":"configure","policy":"rule""#, BadMessage, "`open`, `draw`, `watch`"),
        (r#""type":"rename","name":"  ""#, BadMessage, "`name`"),
        (r#""type":"patch","x":0,"y":0,"width":2"#, BadMessage, "`height` is missing"),
        (r#""type":"colour","colour":9"#, BadMessage, "from 0 (wild) to 8"),
        (r#""type":"colour","colour":-1"#, BadMessage, "from 0 (wild) to 8"),
        (r#""type":"sign","sign":"hello","x":1,"y":1"#, BadMessage, "`look`, `nice`, `help` or `careful`"),
        (&format!(r#""type":"sketch","cells":{:?}"#, [[0, 0]; 129]), TooLarge, "up to 128 cells"),
    ] {
        let refusal = Request::parse(&format!(r#"{{"id":9,{fields}}}"#)).unwrap_err();
        assert_eq!((&refusal.id, refusal.code), (&Some(Id::Number(9)), code), "{fields}");
        assert!(refusal.message.contains(cause), "{fields}: {refusal}");
    }
}

#[test]
fn what_is_no_request_is_refused_briefly() {
    let long = "x".repeat(100_000);
    let (long_id, long_type) = (format!(r#"{{"type":"stop","id":"{long}"}}"#), format!(r#"{{"type":"{long}"}}"#));
    let deep = format!(r#"{{"type":"stop","id":{}1{}}}"#, "[".repeat(100_000), "]".repeat(100_000));
    for text in ["", "{not json", "[]", "7", r#"{"type":"stop","id":1.5}"#, &long_id, &long_type, &deep] {
        let refusal = Request::parse(text).unwrap_err();
        assert_eq!((refusal.id, refusal.code), (None, ErrorCode::BadMessage));
        assert!(refusal.message.len() < 300);
    }
}

#[test]
fn answers_leave_out_what_does_not_apply() {
    let ack = Ack::new(Moment { seq: 3, generation: 4 }).with_id(Some(Id::Text("a".into())));
    assert_eq!(ServerMessage::Ack(ack).to_json(), r#"{"type":"ack","id":"a","seq":3,"generation":4}"#);
    let refusal = Refusal::new(ErrorCode::RateLimited, "wait").with_retry_after(std::time::Duration::from_micros(1001));
    assert_eq!(
        ServerMessage::Error(refusal).to_json(),
        r#"{"type":"error","code":"rate_limited","message":"wait","retry_after_ms":2}"#
    );
}

#[test]
fn a_client_can_read_a_later_server() {
    let read = |text| serde_json::from_str::<ServerMessage>(text).unwrap();
    assert_eq!(read(r#"{"type":"weather","rain":true}"#), ServerMessage::Unknown);
    let error = read(r#"{"type":"error","code":"on_fire","message":"","since":1}"#);
    assert_eq!(error, ServerMessage::Error(Refusal::new(ErrorCode::Unknown, "")));
    assert_eq!(("owner".parse(), "bored".parse()), (Ok(Role::Unknown), Ok(StopReason::Unknown)));
}

#[test]
fn a_status_with_values_from_a_later_release_gets_stand_ins() {
    let later = json!({"edge": "klein", "rule": "R2,C0,S5-9,B7", "policy": "vote", "on_stale": {"weed": 3}});
    let mut status = json!({
        "type": "status", "running": true, "rested": false, "rate": 1.0, "width": 5, "height": 5, "on_still": "continue",
        "available": true,
    });
    status.as_object_mut().unwrap().extend(later.as_object().unwrap().clone());
    let Ok(ServerMessage::Status(status)) = serde_json::from_value(status) else { panic!("it was not read") };
    assert_eq!((status.edge, status.rule, status.policy), (Edge::Dead, Rule::LIFE, Policy::Open));
    assert_eq!((status.on_still, json!(status.actual)), (OnStill::Continue, later));
}

#[test]
fn a_colour_from_a_later_release_reads_as_wild() {
    let visitor: Visitor = serde_json::from_str(r#"{"id":1,"name":"","role":"visitor","colour":300}"#).unwrap();
    assert!(visitor.colour.is_wild());
}

#[test]
fn words_are_spelled_as_in_json() {
    assert_eq!(ErrorCode::OutOfBounds.to_string(), "out_of_bounds");
    assert_eq!("watch".parse(), Ok(Policy::Watch));
    assert!("zipped".parse::<Encoding>().unwrap_err().to_string().contains("`packed`"));
}
