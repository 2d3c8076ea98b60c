//! Reading the values of flags, and their variables.

use std::error::Error;
use std::num::NonZeroUsize;
use std::str::FromStr;
use std::{env, thread};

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

#[derive(clap::Args)]
pub struct Threads {
    /// The most threads to use [default: one for each core]
    #[arg(long, value_name = "N")]
    threads: Option<NonZeroUsize>,
}

impl Threads {
    /// More than there are cores would only take turns.
    pub fn count(&self) -> usize {
        let cores = thread::available_parallelism().unwrap_or(NonZeroUsize::MIN);
        self.threads.unwrap_or(cores).min(cores).get()
    }
}

/// Reads `5206`, `2^30`, `1e9` or `2.5e6`, exactly.
pub fn parse_count(text: &str) -> Result<u64, &'static str> {
    let power = |base: &str, exponent: &str| base.parse::<u64>().ok()?.checked_pow(exponent.parse().ok()?);
    let scientific = |mantissa: &str, exponent: &str| {
        let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
        let fraction = fraction.trim_end_matches('0');
        let zeros = exponent.parse::<u32>().ok()?.checked_sub(fraction.len().try_into().ok()?)?;
        format!("{whole}{fraction}").parse::<u64>().ok()?.checked_mul(10u64.checked_pow(zeros)?)
    };
    let count = match (text.split_once('^'), text.split_once(['e', 'E'])) {
        (Some((base, exponent)), _) => power(base, exponent),
        (None, Some((mantissa, exponent))) => scientific(mantissa, exponent),
        (None, None) => text.parse().ok(),
    };
    count.ok_or("expected a whole number below 2^64, such as 5206, 2^30 or 1e9")
}

#[cfg(test)]
mod tests {
    use super::parse_count;

    #[test]
    fn counts_are_exact_or_refused() {
        let counts =
            [("0", 0), ("2^62", 1 << 62), ("10^3", 1000), ("2.50E1", 25), ("9.007199254740993e15", (1 << 53) + 1)];
        for (text, count) in counts {
            assert_eq!(parse_count(text), Ok(count), "{text}");
        }
        for text in ["", "-1", "1.5", "2^64", "2^-1", "1e20", "1.25e1", "e3", "1e", "2^2^2"] {
            assert!(parse_count(text).is_err(), "{text}");
        }
    }
}
