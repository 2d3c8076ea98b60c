//! Reading the values of flags, and their variables.

use std::env;
use std::error::Error;
use std::str::FromStr;

use clap::Command;
use clap::builder::{PossibleValuesParser, TypedValueParser};

/// Takes an empty variable as unset, since that is how compose and env files leave one out.
pub fn without_empty_variables(command: Command) -> Command {
    let is_empty = |name| env::var_os(name).is_some_and(|value| value.is_empty());
    command
        .mut_args(
            |flag| if flag.get_env().map(ToOwned::to_owned).is_some_and(is_empty) { flag.env(None) } else { flag },
        )
        .mut_subcommands(without_empty_variables)
}

/// Unlike `FromStr` alone, it tells `--help` and the shell's completion which words there are.
pub fn one_of<T>(words: &'static [&'static str]) -> impl TypedValueParser<Value = T>
where
    T: FromStr<Err: Error + Send + Sync + 'static> + Clone + Send + Sync + 'static,
{
    PossibleValuesParser::new(words).try_map(|word| word.parse::<T>())
}
