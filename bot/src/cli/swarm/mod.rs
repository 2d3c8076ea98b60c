//! `swarm`: a bounded crowd for a bounded time, and what it saw.

mod measurements;
mod members;

use std::io::{self, Write};
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, ensure};
use futures_util::future::join_all;
use futures_util::{StreamExt, TryStreamExt, stream};
use lifejar_bot::{Client, Options};
use lifejar_engine::Rect;
use lifejar_protocol::Version;
use tokio::runtime::{Builder, Handle};
use tokio::time::{Instant, sleep, sleep_until};

use self::measurements::{Measurements, Phase};
use super::flags;
use super::http::Api;
use super::target::Target;

/// Handshakes under way at once.
const JOINING: usize = 64;
/// The crowd first gets over its own arrival, then learns the jar's schedule; each takes this long.
const SETTLING: Duration = Duration::from_secs(1);
const SPARE_FILES: u64 = 64;

#[derive(clap::Args)]
#[command(after_help = "Start the server with --no-rate-limits, or it will turn most of the crowd away.
Exits with 1 if a connection is lost or a mirror is wrong.

Example:
  lifejar-bot swarm --viewers 1000 --pokers 5 --seconds 20")]
pub struct Args {
    /// Connections that only read
    #[arg(long, value_name = "N", default_value_t = 100, value_parser = clap::value_parser!(u32).range(..=50_000))]
    viewers: u32,
    /// Further connections that toggle random cells
    #[arg(long, value_name = "N", default_value_t = 0, value_parser = clap::value_parser!(u32).range(..=1000))]
    pokers: u32,
    /// Pokes a second, for each poker
    #[arg(long, value_name = "N", default_value_t = 5, value_parser = clap::value_parser!(u32).range(1..=1000))]
    poke_rate: u32,
    /// Further connections that keep a mirror, which in the end is compared with the server's record
    #[arg(long, value_name = "N", default_value_t = 3, value_parser = clap::value_parser!(u32).range(..=100))]
    verify: u32,
    /// How long to measure, once all have joined
    #[arg(long, value_name = "N", default_value_t = 10, value_parser = clap::value_parser!(u32).range(1..=3600))]
    seconds: u32,
    /// The part of the jar that all of them watch
    #[arg(long, value_name = "X,Y,W,H", value_parser = flags::view)]
    view: Option<Rect>,
    /// Print the report as one line of JSON
    #[arg(long)]
    json: bool,
}

pub async fn execute(args: Args, target: &Target) -> anyhow::Result<()> {
    let files = u64::from(args.viewers + args.pokers + args.verify) + SPARE_FILES;
    let allowed = rlimit::increase_nofile_limit(files)?;
    ensure!(allowed >= files, "this crowd needs {files} open files, and the system allows {allowed}");
    // The crowd has a thread of its own, so that reading for thousands does not delay the pokers' stopwatches.
    let crowd = Builder::new_multi_thread().worker_threads(1).enable_all().build()?;
    let result = measure(&args, target, crowd.handle()).await;
    crowd.shutdown_background();
    result
}

async fn measure(args: &Args, target: &Target, crowd: &Handle) -> anyhow::Result<()> {
    let options = target.options()?.view(args.view);
    let measurements = Arc::new(Measurements::new()?);
    admit(args.viewers, &options, &measurements, crowd).await?;
    let connect = |count| stream::iter(0..count).then(|_| Client::connect(options.clone())).try_collect::<Vec<_>>();
    let mut pokers = connect(args.pokers).await?;
    let mut mirrors = connect(args.verify).await?;

    let start = Instant::now() + 2 * SETTLING;
    let end = start + Duration::from_secs(args.seconds.into());
    let phases = async {
        sleep(SETTLING).await;
        measurements.enter(Phase::Calibrating);
        sleep_until(start).await;
        tracing::info!("measuring for {} s", args.seconds);
        measurements.enter(Phase::Measuring);
        sleep_until(end).await;
        measurements.enter(Phase::Idle);
    };
    let pause = Duration::from_secs(1) / args.poke_rate;
    let poking =
        pokers.iter_mut().map(|client| measurements.run_member(end, members::poke(client, pause, &measurements)));
    let mirroring = mirrors.iter_mut().map(|client| measurements.run_member(end, client.until(|_| false)));
    tokio::join!(phases, join_all(poking), join_all(mirroring));

    let mut report = measurements.report(args.viewers, args.seconds);
    let api = Api::new(target)?;
    let verified: anyhow::Result<()> = mirrors.iter().try_for_each(|mirror| {
        let view = if target.frames.is_binary() { args.view } else { Some(mirror.replica().view()) };
        if members::verify(mirror, view, &api).context("cannot verify a mirror")? {
            report.mirrors_right += 1;
        } else {
            report.mirrors_wrong += 1;
        }
        Ok(())
    });
    // The figures are wanted most when the server has given way.
    let text = if args.json { serde_json::to_string(&report)? } else { report.to_string() };
    writeln!(io::stdout(), "{text}")?;
    ensure!(report.mirrors_wrong == 0, "{} mirrors differ from the server's cells", report.mirrors_wrong);
    if let Some(cause) = report.first_loss {
        anyhow::bail!("{} connections were lost: {cause}", report.lost);
    }
    verified
}

async fn admit(
    viewers: u32,
    options: &Options,
    measurements: &Arc<Measurements>,
    crowd: &Handle,
) -> anyhow::Result<()> {
    // Connecting as a whole client first gives a plain error for a wrong address, sets up TLS, and finds the protocol.
    let client = Client::connect(options.clone()).await?;
    let url = options.socket_url_for(Version::try_from(client.welcome().protocol)?);
    client.close().await;
    let join = |_| crowd.spawn(members::join(url.clone(), measurements.clone()));
    let mut joining = stream::iter(0..viewers).map(join).buffer_unordered(JOINING).enumerate();
    while let Some((joined, outcome)) = joining.next().await {
        outcome?.with_context(|| format!("only {joined} of {viewers} viewers could join"))?;
    }
    Ok(())
}
