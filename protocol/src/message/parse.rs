//! Reads requests strictly, so that a slip of the pen is refused with its cause and not half obeyed.
//!
//! Derived code cannot do this: it would not say which field is wrong, nor save the `id` of a broken request.

use std::collections::BTreeMap;
use std::fmt::Display;

use lifejar_engine::{Colour, MAX_SIDE, Rule, RuleError};
use serde::de::DeserializeOwned;
use serde_json::Value;
use serde_json::value::RawValue;

use crate::{
    Ask, Cause, Command, DEFAULT_RATIO, ErrorCode, Id, Load, MAX_JUMP, MAX_NAME_CHARS, MAX_SEED, MAX_SKETCH_CELLS,
    MAX_STEP, Patch, PatternSource, RATES, Refusal, Request, Reseed, Settings, Sign, Sketch, view,
};

const MAX_ID_BYTES: usize = 256;
/// A refusal may quote the request, but no more of it than this.
const MAX_QUOTED_CHARS: usize = 200;
/// How serde names what it expected, and how a bot's author would.
const PLAIN_WORDS: [(&str, &str); 6] = [
    ("i64", "an integer"),
    ("u32", "an integer from 0 to 2^32 - 1"),
    ("u64", "an integer, 0 or more"),
    ("f64", "a number"),
    ("a tuple of size 2", "[x, y]"),
    ("a sequence", "an array"),
];

impl Request {
    /// The word of every [`Cause`] for which a request or a view is refused here, beside those of a rule.
    #[cfg(feature = "openapi")]
    pub const CAUSES: &[&str] = &[
        "malformed",
        "unknown_type",
        "unknown_field",
        "missing_field",
        "bad_value",
        "out_of_range",
        "name_length",
        "view_too_large",
        "view_outside",
    ];

    /// Reads a request. An unknown type or field, or a value out of range, is refused.
    pub fn parse(text: &str) -> Result<Request, Refusal> {
        let malformed = |error| bad(Cause::new("malformed"), format_args!("expected a JSON object: {error}"));
        let mut fields = Fields(serde_json::from_str(text).map_err(malformed)?);
        let id = fields.id()?;
        match fields.ask().and_then(|ask| fields.finish().map(|()| ask)) {
            Ok(ask) => Ok(Request { id, ask }),
            Err(refusal) => Err(refusal.with_id(id)),
        }
    }
}

impl Settings {
    /// Refuses a rate or a size that no jar can have.
    pub fn check(&self) -> Result<(), Refusal> {
        let (slowest, fastest) = RATES.into_inner();
        let rate_fits = self.rate.is_none_or(|rate| RATES.contains(&rate));
        require(
            rate_fits,
            || out_of_range("rate", slowest, fastest),
            format_args!("`rate` must be from {slowest} to {fastest}"),
        )?;
        check_count("width", self.width, MAX_SIDE)?;
        check_count("height", self.height, MAX_SIDE)
    }
}

/// The fields of a request that have not been read yet.
struct Fields<'a>(BTreeMap<String, &'a RawValue>);

impl Fields<'_> {
    fn ask(&mut self) -> Result<Ask, Refusal> {
        Ok(match self.required::<String>("type")?.as_str() {
            "view" => {
                let x = self.required("x")?;
                let y = self.required("y")?;
                Ask::View(view::from_signed(x, y, self.required("width")?, self.required("height")?)?)
            }
            "auth" => Ask::Auth { key: self.required("key")? },
            "resync" => Ask::Resync { mismatch: self.optional("mismatch")?.unwrap_or(false) },
            "cursor" => self.position().map(|(x, y)| Ask::Cursor { x, y })?,
            "rename" => {
                let name: String = self.required("name")?;
                let fits = (1..=MAX_NAME_CHARS).contains(&name.trim().chars().count());
                let cause = || Cause::new("name_length").with("most", MAX_NAME_CHARS);
                require(fits, cause, format_args!("`name` must have from 1 to {MAX_NAME_CHARS} characters"))?;
                Ask::Rename { name: name.trim().to_owned() }
            }
            "mute" => Ask::Mute { visitor: self.required("visitor")?, muted: self.optional("muted")?.unwrap_or(true) },
            "remove" => Ask::Remove { visitor: self.required("visitor")? },
            "colour" => Ask::Colour { colour: self.colour()? },
            "sign" => {
                let sign = self.required("sign")?;
                let message = "`sign` must be `look`, `nice`, `help` or `careful`";
                require(sign != Sign::Unknown, || bad_value("sign"), message)?;
                Ask::Sign { sign, x: self.required("x")?, y: self.required("y")? }
            }
            "sketch" => Ask::Sketch(self.sketch()?),
            kind @ ("toggle" | "set" | "stamp" | "patch" | "stop") => match (self.command(kind)?, self.optional("at")?)
            {
                (command, Some(generation)) => command.at(generation),
                (command, None) => Ask::Command(command),
            },
            kind => Ask::Command(self.command(kind)?),
        })
    }

    fn command(&mut self, kind: &str) -> Result<Command, Refusal> {
        Ok(match kind {
            "toggle" => Command::Toggle { x: self.required("x")?, y: self.required("y")? },
            "set" => Command::Set { cells: self.required("cells")?, alive: self.required("alive")? },
            "stamp" => Command::Stamp { pattern: self.pattern()?, x: self.required("x")?, y: self.required("y")? },
            "patch" => Command::Patch(self.patch()?),
            "start" => Command::Start,
            "stop" => Command::Stop,
            "step" => {
                let count = self.count("count")?;
                check_count("count", count, MAX_STEP)?;
                Command::Step { count: count.unwrap_or(1) }
            }
            "clear" => Command::Clear,
            "reseed" => {
                let size = self.count("size")?;
                let seed = self.optional("seed")?;
                let ratio = self.optional("ratio")?.unwrap_or(DEFAULT_RATIO);
                check_count("size", size, u32::MAX)?;
                require((0.0..=1.0).contains(&ratio), || out_of_range("ratio", 0, 1), "`ratio` must be from 0 to 1")?;
                let seed_fits = seed.is_none_or(|seed| seed <= MAX_SEED);
                require(seed_fits, || out_of_range("seed", 0, MAX_SEED), "`seed` must be below 2^53")?;
                Command::Reseed(Reseed { size, ratio, seed })
            }
            "load" => {
                let pattern = self.pattern()?;
                let (x, y) = self.position()?;
                let grow = self.optional("grow")?.unwrap_or(false);
                let adopt = self.optional("adopt")?.unwrap_or(true);
                Command::Load(Load { pattern, x, y, grow, adopt })
            }
            "jump" => {
                let generation = self.required("generation")?;
                if generation > MAX_JUMP {
                    let refusal = Refusal::new(ErrorCode::TooLarge, "`generation` may be up to 2^52");
                    return Err(refusal.with_cause(out_of_range("generation", 0, MAX_JUMP)));
                }
                Command::Jump { generation }
            }
            "configure" => Command::Configure(self.settings()?),
            "restore" => Command::Restore { seq: self.required("seq")?, generation: self.required("generation")? },
            _ => {
                return Err(bad(
                    Cause::new("unknown_type").with("text", cut(kind)),
                    format_args!("unknown type `{kind}`"),
                ));
            }
        })
    }

    fn settings(&mut self) -> Result<Settings, Refusal> {
        let settings = Settings {
            rate: self.optional("rate")?,
            width: self.count("width")?,
            height: self.count("height")?,
            edge: self.word("edge")?,
            rule: self.rule()?,
            on_still: self.word("on_still")?,
            on_stale: self.word("on_stale")?,
            policy: self.word("policy")?,
            coloured: self.optional("coloured")?,
            allowance: self.optional("allowance")?,
        };
        settings.check().map(|()| settings)
    }

    fn patch(&mut self) -> Result<Patch, Refusal> {
        let x = self.required("x")?;
        let y = self.required("y")?;
        let width = self.side("width")?;
        let height = self.side("height")?;
        Ok(Patch { x, y, width, height, pattern: self.optional_pattern()? })
    }

    fn side(&mut self, name: &str) -> Result<u32, Refusal> {
        let side = self.count(name)?;
        check_count(name, side, MAX_SIDE)?;
        side.ok_or_else(|| missing(name))
    }

    fn colour(&mut self) -> Result<Colour, Refusal> {
        let number: i64 = self.required("colour")?;
        let colour = u8::try_from(number).ok().and_then(Colour::new);
        let most = Colour::COUNT - 1;
        colour.ok_or_else(|| {
            bad(out_of_range("colour", 0, most), format_args!("`colour` must be from 0 (wild) to {most}"))
        })
    }

    fn sketch(&mut self) -> Result<Sketch, Refusal> {
        let cells: Vec<_> = self.optional("cells")?.unwrap_or_default();
        if cells.len() > MAX_SKETCH_CELLS {
            let message = format!("a sketch may list up to {MAX_SKETCH_CELLS} cells; send its `outline` for more");
            return Err(Refusal::new(ErrorCode::TooLarge, message).with_cause(out_of_range(
                "cells",
                0,
                MAX_SKETCH_CELLS,
            )));
        }
        Ok(Sketch { cells, alive: self.optional("alive")?.unwrap_or(true), outline: self.optional("outline")? })
    }

    fn id(&mut self) -> Result<Option<Id>, Refusal> {
        match self.optional("id") {
            Ok(Some(Id::Text(text))) if text.len() > MAX_ID_BYTES => None,
            id => id.ok(),
        }
        .ok_or_else(|| {
            bad(bad_value("id"), format_args!("`id` must be an integer, or a string of up to {MAX_ID_BYTES} bytes"))
        })
    }

    fn pattern(&mut self) -> Result<PatternSource, Refusal> {
        self.optional_pattern()?.ok_or_else(|| missing("pattern"))
    }

    fn optional_pattern(&mut self) -> Result<Option<PatternSource>, Refusal> {
        Ok(match self.0.get("pattern") {
            Some(json) if json.get().starts_with('[') => self.optional("pattern")?.map(PatternSource::Matrix),
            _ => self.optional("pattern")?.map(PatternSource::Text),
        })
    }

    fn position<T: DeserializeOwned>(&mut self) -> Result<(Option<T>, Option<T>), Refusal> {
        let x = self.optional("x")?;
        let y = self.optional("y")?;
        let cause = || Cause::new("missing_field").with("field", if x.is_some() { "y" } else { "x" });
        require(x.is_some() == y.is_some(), cause, "give both `x` and `y`, or neither")?;
        Ok((x, y))
    }

    /// Saturates, so that a huge number is refused as too large and not as malformed.
    fn count(&mut self, name: &str) -> Result<Option<u32>, Refusal> {
        Ok(self.optional::<u64>(name)?.map(|count| count.try_into().unwrap_or(u32::MAX)))
    }

    fn rule(&mut self) -> Result<Option<Rule>, Refusal> {
        let Some(text) = self.optional::<String>("rule")? else { return Ok(None) };
        let unreadable =
            |error: RuleError| bad(Cause::from(&error).with("text", cut(&text)), format_args!("`rule`: {error}"));
        text.parse().map(Some).map_err(unreadable)
    }

    fn word<T: std::str::FromStr<Err: Display>>(&mut self, name: &str) -> Result<Option<T>, Refusal> {
        let word = self.optional::<String>(name)?;
        word.map(|word| word.parse().map_err(|error| bad(bad_value(name), format_args!("`{name}`: {error}"))))
            .transpose()
    }

    fn required<T: DeserializeOwned>(&mut self, name: &str) -> Result<T, Refusal> {
        self.optional(name)?.ok_or_else(|| missing(name))
    }

    /// A field that is null counts as absent.
    fn optional<T: DeserializeOwned>(&mut self, name: &str) -> Result<Option<T>, Refusal> {
        let Some(json) = self.0.remove(name) else { return Ok(None) };
        serde_json::from_str(json.get()).map_err(|error| {
            // The position counts from the field's start, so it would only mislead.
            let cause = error.to_string();
            let cause = cause.rsplit_once(" at line ").map_or(&*cause, |(cause, _)| cause);
            let plain = PLAIN_WORDS.iter().find_map(|(rust, plain)| Some(cause.strip_suffix(rust)?.to_owned() + plain));
            bad(bad_value(name), format_args!("`{name}`: {}", plain.as_deref().unwrap_or(cause)))
        })
    }

    fn finish(&self) -> Result<(), Refusal> {
        let Some(name) = self.0.keys().next() else { return Ok(()) };
        Err(bad(Cause::new("unknown_field").with("field", cut(name)), format_args!("unknown field `{name}`")))
    }
}

fn check_count(name: &str, count: Option<u32>, most: u32) -> Result<(), Refusal> {
    let cause = || out_of_range(name, 1, most);
    require(count != Some(0), cause, format_args!("`{name}` must be at least 1"))?;
    if count.is_some_and(|count| count > most) {
        return Err(Refusal::new(ErrorCode::TooLarge, format!("`{name}` may be up to {most}")).with_cause(cause()));
    }
    Ok(())
}

fn require(holds: bool, cause: impl FnOnce() -> Cause, message: impl Display) -> Result<(), Refusal> {
    if holds { Ok(()) } else { Err(bad(cause(), message)) }
}

fn missing(name: &str) -> Refusal {
    bad(Cause::new("missing_field").with("field", name), format_args!("`{name}` is missing"))
}

pub(crate) fn bad_value(name: &str) -> Cause {
    Cause::new("bad_value").with("field", name)
}

fn out_of_range(name: &str, least: impl Into<Value>, most: impl Into<Value>) -> Cause {
    Cause::new("out_of_range").with("field", name).with("least", least).with("most", most)
}

pub(crate) fn bad(cause: Cause, message: impl Display) -> Refusal {
    Refusal::new(ErrorCode::BadMessage, cut(message)).with_cause(cause)
}

fn cut(text: impl Display) -> String {
    text.to_string().chars().take(MAX_QUOTED_CHARS).collect()
}
