//! `lifejar check`: reads all that is stored, and says what is damaged.

use std::sync::Arc;

use anyhow::ensure;

use super::data::Folder;
use super::output;
use crate::broker::{self, Broker};
use crate::shelf;
use crate::store::SharedStore;
use crate::store::jetstream::JetStreamStore;
use crate::store::sqlite::SqliteStore;

/// Replay every stored jar and its history, and say what is damaged
#[derive(clap::Args)]
#[command(after_help = "It changes nothing, and may run while the server does. It prints a line for each fault, and \
                        exits with 1 if there is any.\n\n\
                        Examples:\n  lifejar check --data /var/lib/lifejar\n  lifejar check --nats nats://127.0.0.1:4222")]
#[command(mut_arg("nats", |nats| nats.help("Check the cluster on this NATS server, in place of a folder; repeatable")))]
#[command(mut_arg("nats_replicas", |replicas| replicas.hide(true)))]
pub struct Args {
    #[command(flatten)]
    folder: Folder,

    #[command(flatten)]
    broker: broker::Options,
}

pub fn execute(args: Args) -> anyhow::Result<()> {
    tokio::runtime::Runtime::new()?.block_on(async {
        let (store, file_faults): (SharedStore, _) = if args.broker.nats.is_empty() {
            let (store, faults) = SqliteStore::examine(&args.folder.path()?)?;
            (Arc::new(store), faults)
        } else {
            (Arc::new(JetStreamStore::existing(&Broker::connect(&args.broker, "check").await?).await?), Vec::new())
        };
        output::print(|out| file_faults.iter().try_for_each(|fault| writeln!(out, "database: {fault}")))?;
        let (jars, faults) = shelf::audit(&store).await?;
        let count = file_faults.len() + faults.len();
        output::print(|out| {
            faults.iter().try_for_each(|fault| writeln!(out, "{fault}"))?;
            writeln!(out, "jars read: {jars}; faults: {count}")
        })?;
        ensure!(count == 0, "the store is damaged");
        Ok(())
    })
}
