//! The fields of protocol 1's messages, and the values that each may have.

use anyhow::{Context, Result, bail, ensure};
use serde_json::Value;

/// What a field may hold.
#[derive(Clone, Copy)]
pub enum Schema {
    Count,
    Number,
    Flag,
    Text,
    /// These words, with spaces between them.
    OneOf(&'static str),
    /// Two states, outer-totalistic, and without B0.
    Rule,
    /// From 1 to 16,384.
    Side,
    /// Also null or absent.
    Optional(&'static Schema),
    List(&'static Schema),
    Object(&'static [(&'static str, Schema)]),
}

use Schema::{Count, Flag, List, Number, Object, OneOf, Optional, Rule, Side, Text};

const ROLE: Schema = OneOf("visitor keeper");
const POLICY: Schema = OneOf("open draw watch");
const MOMENT: Schema = Object(&[("seq", Count), ("generation", Count)]);
const VISITOR: Schema = Object(&[("id", Count), ("name", Text), ("role", ROLE), ("muted", Optional(&Flag))]);
const HAND: Schema = Object(&[("id", Count), ("name", Text), ("x", Count), ("y", Count)]);

const WELCOME: Schema = Object(&[("jar", Text), ("epoch", Text), ("you", VISITOR)]);
const PRESENCE: Schema = Object(&[("count", Count), ("visitors", List(&VISITOR))]);
const HANDS: Schema = Object(&[("cursors", List(&HAND)), ("pokes", List(&HAND))]);
const LOG: Schema = Object(&[("entries", List(&EVENT))]);

pub const STATUS: Schema = Object(&[
    ("running", Flag),
    ("reason", Optional(&OneOf("user still extinct"))),
    ("rested", Flag),
    ("rate", Number),
    ("width", Side),
    ("height", Side),
    ("edge", OneOf("torus dead")),
    ("rule", Rule),
    ("policy", POLICY),
    ("on_still", OneOf("stop continue")),
    ("on_stale", OneOf("keep reseed")),
    ("title", Optional(&Text)),
    ("available", Flag),
]);

pub const LISTED_JAR: Schema =
    Object(&[("name", Text), ("running", Flag), ("width", Side), ("height", Side), ("rule", Rule), ("policy", POLICY)]);

pub const ACK: Schema = Object(&[
    ("seq", Count),
    ("generation", Count),
    ("seed", Optional(&Count)),
    ("role", Optional(&ROLE)),
    ("warning", Optional(&Text)),
    ("undo", Optional(&MOMENT)),
]);

const ERROR_CODE: Schema = OneOf(
    "bad_message out_of_bounds bad_pattern too_large rate_limited forbidden not_found exists unavailable outcome_unknown",
);

const ERROR: Schema = Object(&[
    ("code", ERROR_CODE),
    ("message", Text),
    ("retry_after_ms", Optional(&Count)),
    ("needs", Optional(&Object(&[("width", Count), ("height", Count)]))),
]);

pub const EVENT: Schema = Object(&[
    ("seq", Count),
    ("generation", Count),
    ("time", Count),
    ("actor", Optional(&Text)),
    ("action", OneOf("toggle set stamp start stop step clear reseed load configure restore still extinct")),
    ("detail", Optional(&Text)),
    ("undo", Optional(&MOMENT)),
]);

const VITALS: Schema = Object(&[
    ("seq", Count),
    ("generation", Count),
    ("population", Count),
    ("mood", OneOf("hatching thriving settling dozing extinct")),
    ("births", Count),
    ("deaths", Count),
    ("period", Optional(&Count)),
    ("stale", Flag),
    ("history", List(&Count)),
    ("reseed_in_ms", Optional(&Count)),
]);

/// Checks a message that is no frame.
pub fn check(message: &Value) -> Result<()> {
    let schema = match message["type"].as_str() {
        Some("welcome") if message["protocol"] == 1 => WELCOME,
        Some("status") => STATUS,
        Some("ack") => ACK,
        Some("error") => ERROR,
        Some("presence") => PRESENCE,
        Some("hands") => HANDS,
        Some("log") => LOG,
        Some("vitals") => VITALS,
        _ => bail!("protocol 1 has no such message"),
    };
    schema.check(message)
}

impl Schema {
    pub fn check(self, value: &Value) -> Result<()> {
        let fits = match self {
            Count => value.as_u64().is_some_and(|count| count < 1 << 53),
            Number => value.is_number(),
            Flag => value.is_boolean(),
            Text => value.is_string(),
            OneOf(words) => words.split(' ').any(|word| value == word),
            Rule => value.as_str().is_some_and(is_rule),
            Side => value.as_u64().is_some_and(|side| (1..=16_384).contains(&side)),
            Optional(schema) => return if value.is_null() { Ok(()) } else { schema.check(value) },
            List(schema) => return value.as_array().context("no list")?.iter().try_for_each(|item| schema.check(item)),
            Object(fields) => {
                for &(name, schema) in fields {
                    schema.check(&value[name]).context(name)?;
                }
                value.is_object()
            }
        };
        ensure!(fits, "protocol 1 has no {value} here");
        Ok(())
    }
}

fn is_rule(text: &str) -> bool {
    let Some((birth, survival)) = text.strip_prefix('B').and_then(|rest| rest.split_once("/S")) else { return false };
    birth.chars().all(|c| matches!(c, '1'..='8')) && survival.chars().all(|c| matches!(c, '0'..='8'))
}
