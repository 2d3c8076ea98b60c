//! Why something was refused or warned of, in a form that a program can word in any language.

use lifejar_engine::RuleError;
use lifejar_engine::format::{DoesNotFit, ReadError, Warning};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

/// A word that never changes, beside the numbers and texts that its sentence has in it.
///
/// Later releases add words and values. For a word that is not known, show the message.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Cause {
    /// Such as `cell_outside`.
    #[serde(rename = "type")]
    pub word: String,
    /// By name. Texts may come from a visitor or a file: show them as text.
    #[serde(flatten)]
    pub values: Map<String, Value>,
}

impl Cause {
    /// A cause with no values.
    pub fn new(word: impl Into<String>) -> Cause {
        Cause { word: word.into(), values: Map::new() }
    }

    /// With one more value.
    pub fn with(mut self, name: &str, value: impl Into<Value>) -> Cause {
        self.values.insert(name.to_owned(), value.into());
        self
    }
}

macro_rules! from_the_engine {
    ($($source:ty),*) => {$(
        impl From<&$source> for Cause {
            fn from(source: &$source) -> Cause {
                Cause { word: source.cause().to_owned(), values: source.values() }
            }
        }
    )*};
}

from_the_engine!(ReadError, RuleError, DoesNotFit, Warning);
