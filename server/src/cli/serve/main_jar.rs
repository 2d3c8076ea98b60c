//! The flags that describe the jar `main`, and which of them apply at this start.
//!
//! A restart must keep the visitors' work, and yet a changed flag must do what it says. So the jar remembers each flag
//! as it was last given, and a flag applies when it differs from that.

use std::path::PathBuf;

use anyhow::{Context, anyhow};
use clap::builder::BoolishValueParser;
use clap::value_parser;
use lifejar_engine::{Edge, MAX_SIDE, Rule};
use lifejar_protocol::{ErrorCode, MAX_SEED, OnStale, OnStill, Policy, RATES, Refusal, Reseed, Settings};
use serde_json::{Map, Value, json};
use sha2::{Digest, Sha256};

use crate::cli::flags::one_of;
use crate::cli::pattern_file;
use crate::jar::{Jar, LoadOrder, Order, ParsedFile, Sender};
use crate::shares::Payer;
use crate::shelf::{JarMeta, MAIN, Shelf, Slot};

#[derive(clap::Args)]
#[command(next_help_heading = "The jar main (a flag applies when it is new or has changed since it was last given)")]
pub struct MainJar {
    /// Columns, from 1 to 16384 [default: 128]
    #[arg(long, env = "LIFEJAR_WIDTH", value_parser = value_parser!(u32).range(1..=MAX_SIDE.into()))]
    width: Option<u32>,

    /// Rows, from 1 to 16384 [default: 128]
    #[arg(long, env = "LIFEJAR_HEIGHT", value_parser = value_parser!(u32).range(1..=MAX_SIDE.into()))]
    height: Option<u32>,

    /// Wrap round, have dead cells outside, or go on without end [default: torus]
    #[arg(long, env = "LIFEJAR_EDGE", value_parser = one_of::<Edge>(&["torus", "dead", "plane"]))]
    edge: Option<Edge>,

    /// A rule such as B36/S23, B2-a/S12, 345/2/4 or HighLife [default: B3/S23]
    #[arg(long, env = "LIFEJAR_RULE")]
    rule: Option<Rule>,

    /// Generations a second to aim for, from 0.1 to 1000 [default: 10]
    #[arg(long, env = "LIFEJAR_RATE", value_parser = rate)]
    rate: Option<f64>,

    /// The seed of the first soup [default: random]
    #[arg(long, env = "LIFEJAR_SEED", value_name = "N", value_parser = value_parser!(u64).range(..=MAX_SEED))]
    seed: Option<u64>,

    /// A pattern file or library name, in place of a soup; flags win over what the file says
    #[arg(long, env = "LIFEJAR_PATTERN", value_name = "FILE")]
    pattern: Option<PathBuf>,

    /// What to do when nothing changes any more [default: stop]
    #[arg(long, env = "LIFEJAR_ON_STILL", value_name = "ACTION", value_parser = one_of::<OnStill>(&["stop", "continue"]))]
    on_still: Option<OnStill>,

    /// What to do when only ash is left [default: keep]
    #[arg(long, env = "LIFEJAR_ON_STALE", value_name = "ACTION", value_parser = one_of::<OnStale>(&["keep", "reseed", "sow"]))]
    on_stale: Option<OnStale>,

    /// Whether cells take their maker's colour, and pass it on [default: true]
    #[arg(long, env = "LIFEJAR_COLOURED", value_name = "BOOL", value_parser = BoolishValueParser::new())]
    coloured: Option<bool>,

    /// The cells a minute that one visitor may edit; 0 for no limit [default: 0]
    #[arg(long, env = "LIFEJAR_ALLOWANCE", value_name = "N")]
    allowance: Option<u32>,

    /// What visitors may do; applies at every start where it is given [default: as it was, at first open]
    #[arg(long, env = "LIFEJAR_POLICY", value_parser = one_of::<Policy>(&["open", "draw", "watch"]))]
    policy: Option<Policy>,

    /// Start stopped; applies at every start where it is given
    #[arg(long, env = "LIFEJAR_PAUSED", value_parser = BoolishValueParser::new())]
    paused: bool,

    /// Apply all of these again, as if the jar were new; its history and policy stay
    #[arg(long, env = "LIFEJAR_FRESH", value_parser = BoolishValueParser::new())]
    fresh: bool,
}

fn rate(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|rate| RATES.contains(rate)).ok_or("expected a number from 0.1 to 1000")
}

type Flags = Map<String, Value>;

/// The flags, with their pattern read.
pub struct Plan {
    args: MainJar,
    pattern_file: Option<ParsedFile>,
    /// Those that are remembered, by their names in [`Settings`].
    given: Flags,
}

impl MainJar {
    pub fn plan(self) -> anyhow::Result<Plan> {
        let file = self.pattern.as_deref().map(pattern_file::open).transpose()?;
        let MainJar { width, height, edge, rule, rate, on_still, on_stale, coloured, allowance, .. } = self;
        let given = json!({
            "width": width, "height": height, "edge": edge, "rule": rule, "rate": rate, "on_still": on_still,
            "on_stale": on_stale, "coloured": coloured, "allowance": allowance,
            "seed": self.seed.filter(|_| file.is_none()),
            "pattern": file.as_ref().map(|file| hex::encode(Sha256::digest(file))),
        });
        let read = |(path, file): (&PathBuf, Vec<u8>)| {
            let limits = pattern_file::limits(&file);
            ParsedFile::read(file.into(), &limits).with_context(|| path.display().to_string())
        };
        let pattern_file = self.pattern.as_ref().zip(file).map(read).transpose()?;
        if pattern_file.is_some() && self.seed.is_some() {
            tracing::warn!("--seed is passed over: --pattern takes the place of a soup");
        }
        Ok(Plan { args: self, pattern_file, given: fields(given) })
    }
}

impl Plan {
    /// Makes the jar or brings it in line, and leaves it awake.
    pub async fn carry_out(&self, shelf: &Shelf) -> anyhow::Result<()> {
        if !shelf.has(MAIN).await.context("cannot read the jar main")? {
            let mut jar = Jar::empty()?;
            rehearse(&mut jar, &self.orders_from_scratch()?)?;
            match shelf.create(MAIN, JarMeta { flags: self.given.clone(), ..JarMeta::new(true) }, jar.reborn()).await {
                // Another node was quicker.
                Err(refusal) if refusal.code == ErrorCode::Exists => {}
                created => return created.and(shelf.visit(MAIN, &Payer::server()).await).map(drop).map_err(failure),
            }
        }
        let slot = shelf.slot(MAIN).await.map_err(failure)?;
        let orders = self.orders_for(&slot).await?;
        let (_visit, answers) = shelf.visit_with(MAIN, orders).await.map_err(failure)?;
        for mut answer in answers {
            answer.get().await.map_err(failure).context("cannot apply the flags")?;
        }
        let mut flags = if self.args.fresh { Flags::new() } else { slot.meta().flags };
        // Each of the two undoes the other, so going back to it is a change.
        if self.given.keys().any(|name| is_content(name)) {
            flags.retain(|name, _| !is_content(name));
        }
        flags.extend(self.given.clone());
        if flags != slot.meta().flags {
            let remember = |meta: &mut JarMeta| {
                meta.flags = flags.clone();
                Ok(())
            };
            shelf.change_meta(&slot, remember).await.map_err(failure)?;
        }
        Ok(())
    }

    fn orders_from_scratch(&self) -> anyhow::Result<Vec<Order>> {
        let mut settings = fields(json!(Jar::empty()?.status()));
        if self.args.edge == Some(Edge::Plane) {
            settings.retain(|name, _| name != "width" && name != "height");
        }
        settings.extend(self.given.clone());
        let mut settings: Settings = serde_json::from_value(settings.into())?;
        settings.policy = self.args.policy;
        Ok(vec![Order::Configure(settings), self.content(), if self.args.paused { Order::Stop } else { Order::Start }])
    }

    async fn orders_for(&self, slot: &Slot) -> anyhow::Result<Vec<Order>> {
        let mut jar = slot.journal.recover().await.context("cannot read the jar main")?.jar;
        let orders =
            if self.args.fresh { self.orders_from_scratch()? } else { self.changes(&mut jar, &slot.meta().flags)? };
        // So that flags that cannot be applied change nothing at all.
        rehearse(&mut jar, &orders).map(|()| orders)
    }

    fn changes(&self, jar: &mut Jar, last_given: &Flags) -> anyhow::Result<Vec<Order>> {
        let present = fields(json!(jar.status()));
        let mut changed = Flags::new();
        for (name, value) in self.given.iter().filter(|(name, value)| present.get(*name) != Some(value)) {
            if last_given.get(name) == Some(value) {
                let flag = name.replace('_', "-");
                tracing::warn!(
                    "--{flag} is passed over: it has not changed, and the jar has moved on; --fresh applies it"
                );
            } else {
                changed.insert(name.clone(), value.clone());
            }
        }
        let has_new_content = changed.keys().any(|name| is_content(name));
        let mut settings: Settings = serde_json::from_value(changed.into())?;
        settings.policy = self.args.policy.filter(|&policy| policy != jar.tuning().policy);
        let status = jar.status();
        let orders = [
            (self.args.paused && (status.running || status.rested)).then_some(Order::Stop),
            (settings != Settings::default()).then_some(Order::Configure(settings)),
            has_new_content.then(|| self.content()),
            (has_new_content && status.rested && !self.args.paused).then_some(Order::Start),
        ];
        Ok(orders.into_iter().flatten().collect())
    }

    fn content(&self) -> Order {
        let MainJar { width, height, edge, rule, seed, .. } = self.args;
        let Some(pattern_file) = self.pattern_file.clone() else {
            let mut soup = Reseed::default();
            soup.seed = seed;
            return Order::reseed(soup, rand::random_range(0..=MAX_SEED));
        };
        pattern_file.pattern.warnings().iter().for_each(|warning| tracing::warn!("--pattern: {warning}"));
        let file = LoadOrder::new(pattern_file, None, width.is_none() && height.is_none(), true);
        let width = width.or(file.width);
        let height = height.or(file.height);
        // No `load` makes a jar a plane. Where that flag applies, a `configure` has done so already.
        let edge = edge.filter(|&edge| edge != Edge::Plane).or(file.edge);
        let rule = rule.or(file.rule);
        Order::Load(Box::new(LoadOrder { width, height, edge, rule, ..file }))
    }
}

fn is_content(flag: &str) -> bool {
    matches!(flag, "seed" | "pattern")
}

/// An object's fields, without those that are null.
fn fields(object: Value) -> Flags {
    let fields = if let Value::Object(fields) = object { fields } else { Flags::new() };
    fields.into_iter().filter(|(_, value)| !value.is_null()).collect()
}

fn rehearse(jar: &mut Jar, orders: &[Order]) -> anyhow::Result<()> {
    orders.iter().try_for_each(|order| jar.obey(order.clone(), Sender::SERVER, 0).map(drop).map_err(failure))
}

/// A failure that another try may not meet.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct Unavailable(String);

fn failure(refusal: Refusal) -> anyhow::Error {
    match refusal.code {
        ErrorCode::Unavailable | ErrorCode::OutcomeUnknown => Unavailable(refusal.message).into(),
        _ => anyhow!(refusal.message),
    }
}
