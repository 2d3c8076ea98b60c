//! Classic patterns, with their names and what they do.
//!
//! The cells, discoverers and years of the Life patterns are from Stephen Silver's Life Lexicon, and those of
//! isotropic and Generations rules from Golly's collection. A test runs every entry and holds it to what it states.

use std::sync::LazyLock;

use serde::{Deserialize, Serialize};

use crate::format::{self, Limits, Pattern};
use crate::kind::Kind;
use crate::{Bitmap, Rule};

const FILES: [&str; 7] = [
    include_str!("still_lifes.json"),
    include_str!("oscillators.json"),
    include_str!("spaceships.json"),
    include_str!("guns_and_puffers.json"),
    include_str!("methuselahs.json"),
    include_str!("other_rules.json"),
    include_str!("other_families.json"),
];

/// One pattern of the library.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(default)]
#[non_exhaustive]
pub struct Entry {
    /// Its name in lower case, with hyphens between the words.
    pub slug: String,
    /// Its usual name.
    pub name: String,
    /// Other names that [`find`] knows it by.
    pub aliases: Vec<String>,
    /// What it does.
    pub kind: Kind,
    /// The rule in which it does that.
    #[cfg_attr(feature = "openapi", schema(value_type = String, example = "B3/S23"))]
    pub rule: Rule,
    /// The generations after which it repeats, or for a gun or puffer its engine does.
    pub period: Option<u64>,
    /// How far right it moves in one period.
    pub dx: Option<i64>,
    /// How far down it moves in one period.
    pub dy: Option<i64>,
    /// The generations that it takes to settle or die.
    pub lifespan: Option<u64>,
    /// The code of a still life, oscillator or spaceship.
    pub apgcode: Option<String>,
    /// Who found it, where that is on record.
    pub discoverer: Option<String>,
    /// When it was found, where that is on record.
    pub year: Option<u16>,
    /// A sentence about it in English.
    pub description: String,
    /// The same in Turkish.
    pub description_tr: String,
    /// The width of its bounding box.
    pub width: u32,
    /// The height of its bounding box.
    pub height: u32,
    /// A whole RLE file, with name, size and rule.
    pub rle: String,
}

impl Entry {
    /// Its live cells, in their bounding box.
    pub fn cells(&self) -> Bitmap {
        self.pattern().to_bitmap().unwrap_or_default()
    }

    /// All its cells, with the dying ones of a Generations rule.
    pub fn pattern(&self) -> Pattern {
        format::read(self.rle.as_bytes(), &Limits::default()).unwrap_or_default()
    }

    /// Fills in what the files leave out because it follows from the rest.
    fn completed(mut self) -> Entry {
        // The rule says what the letters of the cells mean.
        self.rle = format!("rule = {}\n{}", self.rule, self.rle);
        let cells = self.cells();
        self.slug = slug(&self.name);
        self.width = cells.width();
        self.height = cells.height();
        if self.kind == Kind::StillLife {
            self.period = Some(1);
        }
        if self.period.is_some() {
            (self.dx, self.dy) = (self.dx.or(Some(0)), self.dy.or(Some(0)));
        }
        let Entry { name, width, height, rle, .. } = &self;
        self.rle = format!("#N {name}\nx = {width}, y = {height}, {rle}\n");
        self
    }
}

/// Every pattern: Life's by kind, then those of other rules.
pub fn all() -> &'static [Entry] {
    static ENTRIES: LazyLock<Vec<Entry>> = LazyLock::new(|| {
        let entries = FILES.iter().flat_map(|file| serde_json::from_str::<Vec<Entry>>(file).unwrap_or_default());
        entries.map(Entry::completed).collect()
    });
    &ENTRIES
}

/// The pattern with this name, slug or alias. Case, spaces, hyphens and apostrophes do not matter.
pub fn find(name: &str) -> Option<&'static Entry> {
    let letters = |name: &str| name.to_lowercase().replace([' ', '-', '_', '\'', '’'], "");
    let wanted = letters(name);
    all().iter().find(|entry| [&entry.name].into_iter().chain(&entry.aliases).any(|name| letters(name) == wanted))
}

/// The text of the pattern that a word stands for: the RLE of what [`find`] finds, or else an apgcode itself.
pub fn text_of(word: &str) -> Option<&str> {
    let period = ["xs", "xp", "xq"].iter().find_map(|prefix| word.strip_prefix(prefix)?.split_once('_'));
    let is_apgcode = period.is_some_and(|(period, cells)| period.parse::<u64>().is_ok() && !cells.contains('.'));
    find(word).map(|entry| entry.rle.as_str()).or(is_apgcode.then_some(word))
}

/// The name of the object with this apgcode. A glider is a glider in every rule in which it flies.
pub fn name_of(apgcode: &str) -> Option<&'static str> {
    all().iter().find(|entry| entry.apgcode.as_deref() == Some(apgcode)).map(|entry| entry.name.as_str())
}

fn slug(name: &str) -> String {
    let name = name.to_lowercase().replace(['\'', '’'], "");
    name.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect::<Vec<_>>().join("-")
}
