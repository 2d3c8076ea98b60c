//! Reading the values of flags, and their variables.

use std::env;

use clap::Command;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use lifejar_engine::format::Format;
use lifejar_engine::{Colour, Rect};
use lifejar_protocol::{Encoding, view};
use tracing::level_filters::LevelFilter;

use super::palette;

/// Takes an empty variable as unset, since that is how compose and env files leave one out.
pub fn without_empty_variables(command: Command) -> Command {
    let is_empty = |name| env::var_os(name).is_some_and(|value| value.is_empty());
    command.mut_args(
        |flag| if flag.get_env().map(ToOwned::to_owned).is_some_and(is_empty) { flag.env(None) } else { flag },
    )
}

/// A colour's number or name.
pub fn colour(text: &str) -> Result<Colour, String> {
    let named = palette::all().find(|&colour| text.eq_ignore_ascii_case(palette::name(colour)));
    named.or(text.parse().ok()).ok_or_else(|| {
        let names: Vec<_> = palette::all().map(palette::name).collect();
        format!("expected a number from 0 to 8, or one of {}", names.join(", "))
    })
}

pub fn encoding() -> impl TypedValueParser<Value = Encoding> {
    PossibleValuesParser::new(["json", "packed", "predicted"]).try_map(|word| word.parse())
}

pub fn format() -> impl TypedValueParser<Value = Format> {
    PossibleValuesParser::new(Format::ALL.iter().map(|format| format.name())).try_map(|word| word.parse())
}

pub fn level() -> impl TypedValueParser<Value = LevelFilter> {
    PossibleValuesParser::new(["off", "error", "warn", "info", "debug", "trace"]).try_map(|word| word.parse())
}

pub fn view(text: &str) -> Result<Rect, String> {
    view::parse(text).map_err(|refusal| refusal.message)
}

/// JSON has no NaN: it would travel as null, which means the default.
pub fn finite(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|number: &f64| number.is_finite()).ok_or("expected a number")
}
