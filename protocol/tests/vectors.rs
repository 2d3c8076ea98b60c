//! Writes `vectors.jsonl`, which the page's decoder replays, so that Rust and JavaScript stay equal.

use std::{env, fs};

use lifejar_engine::{Colour, Colours, Dying, Edge, Rect, Rule};
use lifejar_protocol::{Encoding, Replica, Update};
use serde_json::{Value, json};

use crate::jar::{ENCODINGS, WatchedJar, feed, shape};

const PATH: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/vectors.jsonl");

/// One replica's messages, each with what it must lead to.
#[derive(Default)]
struct Script {
    replica: Replica,
    lines: Vec<Value>,
}

impl Script {
    fn play(&mut self, case: &str, encoding: Encoding, frame: &[u8]) {
        let outcome = match feed(&mut self.replica, encoding, frame) {
            Ok(Update::Snapshot) => "snapshot",
            Ok(Update::Delta) => "delta",
            Ok(_) => "ignored",
            Err(_) => "mismatch",
        };
        let mut line = json!({ "case": case, "outcome": outcome });
        if encoding.is_binary() {
            line["hex"] = hex::encode(frame).into();
        } else {
            line["json"] = serde_json::from_slice(frame).unwrap();
        }
        if matches!(outcome, "snapshot" | "delta") {
            let (stamp, view, cells) = (self.replica.stamp(), self.replica.view(), self.replica.cells());
            let (alive, checksum) = (cells.population(), cells.checksum(0, 0));
            line["then"] = json!({ "stamp": stamp, "view": view, "alive": alive, "checksum": checksum });
            let rule = self.replica.picture().unwrap().shape.rule;
            if outcome == "snapshot" && !rule.is_life_like() {
                line["then"]["rule"] = json!(rule);
            }
            if !self.replica.dying().is_empty() {
                line["then"]["dying_checksum"] = self.replica.dying().checksum().into();
            }
            if !self.replica.colours().is_wild() {
                line["then"]["tally"] = json!(self.replica.tally());
                line["then"]["colour_checksum"] = self.replica.colours().checksum().into();
            }
        }
        line.sort_all_objects();
        self.lines.push(line);
    }

    fn sound_frames(&mut self) {
        let life = |width, height, edge| shape(width, height, edge, "B3/S23");
        for (name, shape, view, ratio) in [
            ("one cell", shape(1, 1, Edge::Torus, "B/S8"), None, 1.0),
            ("two rows", life(9, 2, Edge::Torus), None, 0.3),
            ("a word wide", life(32, 5, Edge::Torus), None, 0.35),
            ("ragged torus", life(67, 11, Edge::Torus), None, 0.35),
            ("dead edges", life(33, 9, Edge::Dead), None, 0.35),
            ("day and night", shape(40, 6, Edge::Torus, "B3678/S34678"), None, 0.7),
            ("replicator", shape(31, 7, Edge::Dead, "B1357/S02468"), None, 0.05),
            ("isotropic", shape(35, 6, Edge::Torus, "B2cin3-q4aceikny6-k/S01e2-a5jr8"), None, 0.3),
            ("hexagonal", shape(33, 5, Edge::Dead, "B2/S34H"), None, 0.3),
            ("a table", shape(12, 6, Edge::Torus, "MAPFgFoF2gWgH5oF4B+gH4A6A"), None, 0.3),
            ("star wars", shape(34, 6, Edge::Torus, "345/2/4"), None, 0.3),
            ("a view of many states", shape(300, 20, Edge::Torus, "02/13/7V"), Some(Rect::new(128, 0, 20, 9)), 0.2),
            ("many tiles", life(200, 30, Edge::Torus), None, 0.08),
            ("a view", life(400, 300, Edge::Torus), Some(Rect::new(256, 128, 70, 12)), 0.35),
            ("a band round a torus", life(20, 300, Edge::Torus), Some(Rect::new(0, 128, 20, 12)), 0.35),
        ] {
            let view = view.unwrap_or(shape.rect());
            // JSON is bulky and simple, so the small cases do.
            for encoding in ENCODINGS.into_iter().filter(|encoding| encoding.is_binary() || view.area() < 250) {
                let jar = WatchedJar::new(shape, view, ratio, 1);
                self.history(&format!("{name}, {encoding}"), encoding, jar.clone());
                // Single cells of each colour make ties; squares make long runs.
                let side = if encoding == Encoding::Packed { 12 } else { 1 };
                self.history(&format!("{name}, in colour, {encoding}"), encoding, jar.coloured(side));
            }
        }
    }

    fn history(&mut self, case: &str, encoding: Encoding, mut jar: WatchedJar) {
        jar.shown.picture.stamp.seq = (1 << 53) - 9;
        self.play(case, Encoding::Json, jar.status().as_bytes());
        self.play(case, encoding, &jar.snapshot(encoding));
        let view = jar.shown.picture.view;
        let poke = [(view.x + 3, view.y + 1)];
        for (toggles, generations) in [(&[][..], 1), (&poke, 0), (&poke, 2), (&[], 7)] {
            self.play(case, encoding, &jar.play(encoding, toggles, generations));
        }
    }

    /// Plays binary frames that are spelt in hex, and checks what each leads to.
    fn expect(&mut self, case: &str, frames: &[(&str, &str)]) {
        for (frame, outcome) in frames {
            self.play(case, Encoding::Packed, &hex::decode(frame.replace(' ', "")).unwrap());
            assert_eq!(self.lines.last().unwrap()["outcome"], *outcome, "{case}: {frame}");
        }
    }

    /// The cells of a jar from a later release are shown, and packed deltas applied, but they are never stepped.
    fn later_jars(&mut self) {
        for (case, jar_and_view) in [
            ("an unknown edge", "05 05 7f 08 0c 00 00 05 05"),
            ("an unknown edge round a vast jar", "80a8d6b907 80a8d6b907 7f 08 0c 8094ebdc03 8094ebdc03 05 05"),
            ("B0", "05 05 00 09 0c 00 00 05 05"),
            ("an unknown rule", "05 05 00 88808080808001 0c 00 00 05 05"),
        ] {
            let snapshot = format!("01 a590267e 01 02 ac02 03 {jar_and_view} 00 03 07 04 04");
            let packed = "02 55b739d8 02 02 ad02 03 00 00 04 07 03 01 03";
            let predicted = "02 a590267e 03 02 ae02 03 01 00 00";
            self.expect(case, &[(&snapshot, "snapshot"), (packed, "delta"), (predicted, "mismatch")]);
        }
        self.expect("a kind of frame from a later release", &[("09 09", "ignored")]);
    }

    /// Each is a delta that gives the top cell of a wild blinker colour 5, but for one fault.
    fn damaged_colours(&mut self) {
        let snapshot = "01 a590267e 01 02 ac02 03 05 05 00 08 0c 00 00 05 05 00 03 07 04 04";
        let checksum = Colours::from_cells(5, 5, [(2, 1, Colour::new(5).unwrap())]).checksum();
        let checksum = hex::encode(checksum.to_le_bytes());
        for (case, checksum, rest, outcome) in [
            ("a live cell takes a colour", &checksum[..], "00 01 07 00 05", "delta"),
            ("a wrong colour checksum", "00000000", "00 01 07 00 05", "mismatch"),
            ("no recoloured cells", &checksum, "", "mismatch"),
            ("an unknown coding of colours", &checksum, "00 01 07 01 05", "mismatch"),
            ("an unknown colour", &checksum, "00 01 07 00 0d", "mismatch"),
            ("too few runs", &checksum, "00 02 07 04 00 05", "mismatch"),
            ("too long a run", &checksum, "00 01 07 00 15", "mismatch"),
            ("a run too many", &checksum, "00 01 07 00 05 00", "mismatch"),
            ("a run cut short", &checksum, "00 01 07 00 05 80", "mismatch"),
        ] {
            let delta = format!("04 a590267e 02 03 ac02 03 00 0000 {checksum} {rest}");
            self.expect(case, &[(snapshot, "snapshot"), (&delta, outcome)]);
        }
        let delta = r#"{"type":"delta","frame":2,"seq":3,"generation":300,"population":3,"born":[],"died":[]"#;
        for (case, colours) in [("a colour for a dead cell", "[[0,0,5]]"), ("a tenth colour", "[[2,1,9]]")] {
            self.expect(case, &[(snapshot, "snapshot")]);
            self.play(case, Encoding::Json, format!(r#"{delta},"colours":{colours}}}"#).as_bytes());
            assert_eq!(self.lines.last().unwrap()["outcome"], "mismatch", "{case}");
        }
    }

    /// Each is a delta that puts the first cell of an empty jar with five states into one of them, but for one fault.
    fn damaged_dying_cells(&mut self) {
        let table = hex::encode(Rule::LIFE.table());
        let snapshot = format!("01 00000000 00 00 00 00 05 05 00 01 05 {table} 00 00 05 05 0000 00000000 0000 0000");
        let sum = |checksum: u32| hex::encode(checksum.to_le_bytes());
        let of_state = |state| sum(Dying::from_states(5, 5, [(0, 0, state)]).checksum());
        // One live cell there has the checksum of one in state 2.
        let (none, one) = (sum(0), of_state(2));
        for (case, alive, flips, checksum, planes, outcome) in [
            ("a cell is dying", &none, "0000", of_state(4), "000100 000100", "delta"),
            ("a wrong checksum of dying cells", &none, "0000", of_state(3), "000100 000100", "mismatch"),
            ("a digit of the ages is missing", &none, "0000", of_state(2), "000100", "mismatch"),
            ("a live cell is dying", &one, "000100", of_state(2), "000100 0000", "mismatch"),
        ] {
            let delta = format!("02 {alive} 01 00 00 00 00 {flips} {checksum} {planes}");
            self.expect(case, &[(&snapshot, "snapshot"), (&delta, outcome)]);
        }
        let delta = r#"{"type":"delta","frame":1,"seq":0,"generation":0,"population":0,"born":[],"died":[]"#;
        for (case, dying) in [("a dying cell out of view", "[[5,0,2]]"), ("a state past the rule's", "[[0,0,5]]")] {
            self.expect(case, &[(&snapshot, "snapshot")]);
            self.play(case, Encoding::Json, format!(r#"{delta},"dying":{dying}}}"#).as_bytes());
            assert_eq!(self.lines.last().unwrap()["outcome"], "mismatch", "{case}");
        }
    }

    /// Each follows the snapshot of an empty 5×5 torus, and would have a correct checksum but for the last two.
    fn damaged_frames(&mut self) {
        for (case, frame) in [
            ("empty", ""),
            ("cut short", "02 00000000 01 00 00 00 00 00"),
            ("too long", "02 00000000 01 00 00 00 00 0000 00"),
            ("a frame is missing", "02 00000000 02 00 00 00 00 0000"),
            ("an endless number", "02 00000000 01 8080808080808080 00 00 00 00 0000"),
            ("257 steps", "02 00000000 01 00 00 00 8102 0000"),
            ("an unknown coding", "02 00000000 01 00 00 00 00 0200"),
            ("a gap past the end", "02 00000000 01 00 00 00 00 00 01 19"),
            ("a row past the end", "02 00000000 01 00 00 00 00 01 01 01 20 01"),
            ("a tile past the end", "02 00000000 01 00 00 00 00 01 02 01 01 01"),
            ("a view outside the jar", "01 00000000 00 00 00 00 05 05 00 08 0c 01 00 05 05 0000"),
            ("a huge view", "01 00000000 00 00 00 00 808001 808001 00 08 0c 00 00 808001 808001 0000"),
            ("too long a view", "01 00000000 00 00 00 00 818001 01 00 08 0c 00 00 818001 01 0000"),
            ("a column past the end", "02 00000000 01 00 00 00 00 01 01 01 01 20"),
            ("a wrong checksum", "02 01000000 01 00 00 00 00 0000"),
        ] {
            let snapshot = "01 00000000 00 00 00 00 05 05 00 08 0c 00 00 05 05 0000";
            let sound = "02 00000000 01 00 00 00 00 0000";
            self.expect(case, &[(snapshot, "snapshot"), (frame, "mismatch"), (sound, "ignored")]);
        }
    }
}

#[test]
fn the_vectors_are_fresh() {
    let mut script = Script::default();
    script.sound_frames();
    assert!(script.lines.iter().all(|line| line["outcome"] != "mismatch"));
    script.damaged_frames();
    script.damaged_colours();
    script.damaged_dying_cells();
    script.later_jars();
    let fresh: String = script.lines.iter().map(|line| format!("{line}\n")).collect();
    if env::var_os("UPDATE_VECTORS").is_some() {
        fs::write(PATH, &fresh).unwrap();
    }
    let stored = fs::read_to_string(PATH).unwrap();
    assert!(stored.lines().eq(fresh.lines()), "stale: run UPDATE_VECTORS=1 cargo test -p lifejar-protocol");
}
