//! `lifejar migrate`: copies a lone server's jars, histories and keys into a cluster.

use std::io::{self, Write};

use anyhow::{Context, ensure};

use super::data::Folder;
use crate::broker::{self, Broker};
use crate::guard::ApiKey;
use crate::shelf::{JarMeta, Listing};
use crate::store::jetstream::JetStreamStore;
use crate::store::sqlite::SqliteStore;
use crate::store::{Expect, JarId, Mark, Position, Store};

/// Move a stopped server's jars, histories and API keys into a cluster
#[derive(clap::Args)]
#[command(
    after_help = "Run it before the cluster's first node, which would make a jar main of its own. The folder is \
                        left as it is, and a run that was cut short can be repeated.\n\n\
                        Example:\n  lifejar migrate --data /var/lib/lifejar --nats nats://127.0.0.1:4222"
)]
#[command(mut_arg("nats", |nats| nats.required(true)))]
pub struct Args {
    #[command(flatten)]
    folder: Folder,

    #[command(flatten)]
    broker: broker::Options,
}

pub fn execute(args: Args) -> anyhow::Result<()> {
    let (source, faults) = SqliteStore::examine_stopped(&args.folder.path()?)?;
    ensure!(faults.is_empty(), "the database is damaged; `lifejar check` says how");
    tokio::runtime::Runtime::new()?.block_on(async {
        let broker = Broker::connect(&args.broker, "migrate").await?;
        migrate(&source, &JetStreamStore::open(&broker, args.broker.nats_replicas).await?).await
    })
}

async fn migrate(source: &(dyn Store + 'static), target: &(dyn Store + 'static)) -> anyhow::Result<()> {
    let mut wanting = Vec::new();
    for (name, meta) in source.survey::<JarMeta>().await? {
        let meta = meta?;
        match target.get::<JarMeta>(&name).await? {
            Some(there) => {
                ensure!(there.value.id == meta.value.id, "the cluster already has another jar called {name}")
            }
            None => wanting.push((name, meta.value)),
        }
    }
    for (name, meta) in &wanting {
        copy_journal(source, target, meta.id).await.with_context(|| format!("cannot copy the jar {name}"))?;
        if let Some(listing) = source.get::<Listing>(name).await.ok().flatten() {
            target.put(name, Expect::Anything, &listing.value).await?;
        }
        // Last, so that the jar exists whole or not at all.
        target.put(name, Expect::Absent, meta).await?;
    }
    let keys = source.survey::<ApiKey>().await?;
    for (id, key) in &keys {
        target.put(id, Expect::Anything, &key.as_ref().map_err(Clone::clone)?.value).await?;
    }
    Ok(writeln!(io::stdout(), "jars copied: {}; API keys copied: {}", wanting.len(), keys.len())?)
}

/// Positions differ between stores, so each checkpoint is marked with where its batch has landed.
async fn copy_journal(source: &dyn Store, target: &dyn Store, jar: JarId) -> anyhow::Result<()> {
    target.erase(jar).await?;
    let marks = source.marks(jar).await?;
    let mut end = 0;
    for (index, &mark) in marks.iter().enumerate() {
        let image = source.checkpoint(jar, mark.position).await?.context("a checkpoint is missing")?;
        target.put_checkpoint(jar, Mark { position: end, ..mark }, image).await?;
        let until = marks.get(index + 1).map_or(Position::MAX, |next| next.position);
        // Of a gap there is only the last batch, which gives the next checkpoint its position.
        let after = if mark.is_gap() { until - 1 } else { mark.position };
        for (_, batch) in source.batches(jar, after, until).await? {
            end = target.append(jar, end, batch).await?;
        }
    }
    Ok(())
}
