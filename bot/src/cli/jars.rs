//! A jar as a whole: `create`, `status` and `census`.

use std::io::{self, Read, Write};

use anyhow::Context;
use lifejar_protocol::Settings;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value, json};
use url::form_urlencoded;

use super::http::Api;
use super::output::printable;
use super::settings::SettingFlags;

/// Far more than a census of the most objects that a server lists.
const LONGEST_ANSWER: u64 = 64 << 20;

#[derive(clap::Args)]
pub struct Create {
    /// For its address: up to 40 of a to z, digits and hyphens
    #[arg(value_name = "NAME")]
    new_name: String,
    /// What its page calls it
    #[arg(long)]
    title: Option<String>,
    /// Leave it out of the list of jars
    #[arg(long)]
    unlisted: bool,
    /// Start from this jar's cells, size, edge, rule and rate
    #[arg(long, value_name = "JAR")]
    from: Option<String>,
    #[command(flatten, next_help_heading = "Settings")]
    settings: SettingFlags,
}

#[derive(clap::Args)]
pub struct Census {
    /// Print the server's whole answer, which also says where the objects are
    #[arg(long)]
    json: bool,
}

pub fn create(Create { new_name: name, title, unlisted, from, settings }: Create, api: &Api) -> anyhow::Result<()> {
    #[derive(Deserialize)]
    struct Created {
        key: String,
    }

    let mut jar: Map<String, Value> = serde_json::from_value(json!(Settings::from(settings)))?;
    let from = from.map(|jar| json!({"jar": jar}));
    let about = [("name", json!(name)), ("title", json!(title)), ("listed", json!(!unlisted)), ("from", json!(from))];
    jar.extend(about.map(|(field, value)| (field.to_owned(), value)));
    let Created { key } = read(api.post_to_server("/api/jars", &jar.into())?)?;
    let fragment = form_urlencoded::Serializer::new(String::new()).append_pair("key", &key).finish();
    print_json(&json!({"link": format!("{}/j/{name}#{fragment}", api.root()), "name": name, "key": key}))
}

pub fn status(api: &Api) -> anyhow::Result<()> {
    print_json(&read(api.get("", "protocol=2")?)?)
}

#[derive(Deserialize)]
struct Counted {
    generation: u64,
    kinds: Vec<Species>,
    boiling: u64,
    complete: bool,
}

#[derive(Deserialize)]
struct Species {
    count: u64,
    apgcode: String,
    name: Option<String>,
}

pub fn census(Census { json }: Census, api: &Api) -> anyhow::Result<()> {
    let answer = api.get("census", "")?;
    if json {
        return print_json(&read(answer)?);
    }
    let Counted { generation, kinds, boiling, complete } = read(answer)?;
    let mut out = io::stdout().lock();
    for Species { count, apgcode, name } in kinds {
        let line = format!("{count:>7}  {apgcode:<24}  {}", name.unwrap_or_default());
        writeln!(out, "{}", printable(line.trim_end()))?;
    }
    let caveat = if complete { "" } else { " The jar is too large or too busy to be counted whole." };
    eprintln!("Generation {generation}; cells that have not settled: {boiling}.{caveat}");
    Ok(())
}

fn read<T: DeserializeOwned>(answer: impl Read) -> anyhow::Result<T> {
    serde_json::from_reader(io::BufReader::new(answer.take(LONGEST_ANSWER))).context("cannot read the server's answer")
}

fn print_json(value: &Value) -> anyhow::Result<()> {
    Ok(writeln!(io::stdout(), "{}", printable(value))?)
}
