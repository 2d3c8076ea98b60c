//! `lifejar serve`: puts the server together, runs it, and takes it down cleanly.

mod allocator;
mod banner;
mod logs;
mod main_jar;

use std::io::ErrorKind;
use std::net::{IpAddr, Ipv4Addr, SocketAddr};
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Context, anyhow};
use clap::builder::{BoolishValueParser, NonEmptyStringValueParser};
use ipnet::IpNet;

use self::banner::Reach;
use self::main_jar::{MainJar, Plan, Unavailable};
use super::data::{self, Folder};
use super::signals;
use crate::app::App;
use crate::broker::{self, Broker};
use crate::cluster::Cluster;
use crate::guard::{KeyHash, Keyring, Limiter, Origin, Origins, Proxies, PublicUrl, ServerLimits, generate_key};
use crate::room::{Host, Solo};
use crate::shelf::{Shelf, Upkeep};
use crate::store::jetstream::JetStreamStore;
use crate::store::sqlite::SqliteStore;
use crate::store::{SharedStore, StoreError};
use crate::{http, text};

pub const EXAMPLES: &str = "\
Examples:
  lifejar                                   a soup at http://127.0.0.1:8080
  lifejar --lan                             let phones on this network join
  lifejar --pattern gosper-glider-gun --edge dead --rate 30
  lifejar --policy watch --on-stale reseed  for a screen on a wall";

/// How long connections get to take their closing frames.
const FAREWELL: Duration = Duration::from_secs(3);

const SHORTEST_SAFE_KEY: usize = 12;

/// Run the server (the default)
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Where to listen; port 0 picks a free one
    #[arg(long, env = "LIFEJAR_LISTEN", value_name = "ADDR:PORT", default_value = "127.0.0.1:8080", value_parser = socket_address)]
    listen: SocketAddr,

    /// Listen on all interfaces, and show the address for other devices with a QR code
    #[arg(long, env = "LIFEJAR_LAN", value_parser = BoolishValueParser::new())]
    lan: bool,

    #[command(flatten)]
    folder: Folder,

    /// Store nothing
    #[arg(long, env = "LIFEJAR_EPHEMERAL", conflicts_with = "nats", value_parser = BoolishValueParser::new())]
    ephemeral: bool,

    /// The operator's key, which keeps every jar [default: generated, and kept in the data folder]
    #[arg(long, env = "LIFEJAR_KEY", hide_env_values = true, value_parser = NonEmptyStringValueParser::new())]
    key: Option<String>,

    /// Where visitors find the page behind a proxy, such as https://example.org/life/
    #[arg(long, env = "LIFEJAR_PUBLIC_URL", value_name = "URL")]
    public_url: Option<PublicUrl>,

    /// Admit pages from this origin, and its host name; repeatable
    #[arg(long, env = "LIFEJAR_ALLOW_ORIGIN", value_name = "ORIGIN", value_delimiter = ',')]
    allow_origin: Vec<Origin>,

    /// Believe X-Forwarded-For from this address or network; repeatable
    #[arg(long, env = "LIFEJAR_TRUST_PROXY", value_name = "ADDR[/BITS]", value_delimiter = ',', value_parser = network)]
    trust_proxy: Vec<IpNet>,

    #[command(flatten)]
    logs: logs::Logs,

    #[command(flatten)]
    main_jar: MainJar,

    #[command(flatten)]
    upkeep: Upkeep,

    #[command(flatten)]
    limits: ServerLimits,

    #[command(flatten)]
    broker: broker::Options,

    /// This node's name in the cluster [default: random]
    #[arg(long, env = "LIFEJAR_NODE", value_name = "NAME", help_heading = "Cluster")]
    node: Option<String>,
}

pub fn execute(args: Args) -> anyhow::Result<()> {
    allocator::return_large_buffers();
    args.logs.start();
    let runtime = tokio::runtime::Runtime::new().context("cannot start")?;
    let served = runtime.block_on(serve(args));
    // Everything has been saved. An analysis that is still running is of use to nobody.
    runtime.shutdown_timeout(Duration::from_secs(1));
    served
}

async fn serve(args: Args) -> anyhow::Result<()> {
    let stop_signal = signals::stop_signal().context("cannot listen for signals")?;
    let plan = args.main_jar.plan()?;
    let address =
        if args.lan { SocketAddr::new(Ipv4Addr::UNSPECIFIED.into(), args.listen.port()) } else { args.listen };
    let listener = http::bind(address).map_err(|error| match error.kind() {
        ErrorKind::AddrInUse => anyhow!("{address} is already in use; stop what is using it, or pass another --listen"),
        _ => anyhow!("cannot listen on {address}: {error}"),
    })?;
    let address = listener.local_addr()?;

    let (store, host) = match args.broker.nats.is_empty() {
        true => stand_alone(&args.folder, args.ephemeral)?,
        false => join_cluster(&args.broker, args.node).await?,
    };
    let mut allowed = args.allow_origin;
    allowed.extend(args.public_url.as_ref().map(|url| url.origin.clone()));
    let is_private = address.ip().is_loopback() && allowed.is_empty() && args.trust_proxy.is_empty();
    if !is_private && args.key.as_ref().is_some_and(|key| key.len() < SHORTEST_SAFE_KEY) {
        tracing::warn!("--key is short enough to be guessed; without the flag a good one is made");
    }
    let key = match args.key {
        Some(key) => key,
        None if args.ephemeral => generate_key(),
        None => data::operator_key(&args.folder.path()?)?,
    };
    let app = Arc::new(App {
        shelf: Arc::new(Shelf::new(store.clone(), host, args.upkeep, args.limits)),
        keyring: Keyring::new(store.clone(), KeyHash::of(&key)),
        store,
        limits: args.limits,
        limiter: Arc::new(Limiter::new(args.limits)),
        origins: Origins { allowed, loopback_only: address.ip().is_loopback() },
        proxies: Proxies(args.trust_proxy),
        lan_url: args.lan.then(|| banner::lan_url(address.port())).flatten(),
        public_url: args.public_url,
        shutdown: Default::default(),
        connections: Default::default(),
    });
    if let Err(error) = prepare(&app, &plan).await {
        app.shelf.close().await;
        return Err(error);
    }
    let reach = match (&app.public_url, &app.lan_url) {
        (Some(url), _) => Reach::Public(url.root()),
        (_, Some(url)) => Reach::Lan(url),
        _ if args.lan => Reach::NoNetwork,
        _ if is_private => Reach::ThisMachine,
        _ => Reach::AsArranged,
    };
    banner::print(address, reach, &key, args.logs.json);

    let stop = async {
        stop_signal.await;
        tracing::info!("shutting down");
        app.shutdown.cancel();
    };
    tokio::join!(tokio::spawn(http::serve(listener, app.clone())), app.keep_house(), stop).0?;
    app.shelf.close().await;
    app.connections.close();
    let _ = tokio::time::timeout(FAREWELL, app.connections.wait()).await;
    Ok(())
}

/// Reads what is stored and wakes `main`. In a cluster, brokers and other nodes may be starting at the same moment.
async fn prepare(app: &App, plan: &Plan) -> anyhow::Result<()> {
    let deadline = Instant::now() + broker::STARTING;
    loop {
        let error = match app.reload().await {
            Err(error) => error.into(),
            Ok(()) => match plan.carry_out(&app.shelf).await {
                Ok(()) => return Ok(()),
                Err(error) if matches!(error.downcast_ref(), Some(StoreError::Damaged(_))) => {
                    tracing::error!("{error:#}; it is not served, and the other jars are");
                    return Ok(());
                }
                Err(error) => error,
            },
        };
        let may_pass = error.is::<StoreError>() || error.is::<Unavailable>();
        if !(may_pass && app.shelf.host.is_worth_waiting_for() && Instant::now() < deadline) {
            return Err(error);
        }
        tracing::warn!("not started yet: {error:#}");
        tokio::time::sleep(Duration::from_millis(200)).await;
    }
}

fn stand_alone(folder: &Folder, ephemeral: bool) -> anyhow::Result<(SharedStore, Arc<dyn Host>)> {
    let store = if ephemeral { SqliteStore::in_memory()? } else { SqliteStore::open(&folder.path()?)? };
    Ok((Arc::new(store), Arc::new(Solo)))
}

async fn join_cluster(options: &broker::Options, node: Option<String>) -> anyhow::Result<(SharedStore, Arc<dyn Host>)> {
    let node = node.and_then(|name| text::tidy(&name, 64));
    let node = node.unwrap_or_else(|| format!("node-{:06x}", rand::random::<u32>() >> 8));
    let broker = Broker::connect(options, &node).await?;
    let store = Arc::new(JetStreamStore::open(&broker, options.nats_replicas).await?);
    tracing::info!(node, "joined the cluster");
    Ok((store.clone(), Arc::new(Cluster::join(broker, store, node))))
}

fn socket_address(text: &str) -> Result<SocketAddr, &'static str> {
    text.replace("localhost:", "127.0.0.1:")
        .parse()
        .map_err(|_| "expected an address and a port, such as 127.0.0.1:8080")
}

fn network(text: &str) -> Result<IpNet, &'static str> {
    let parsed = text.parse().or_else(|_| text.parse::<IpAddr>().map(IpNet::from));
    parsed.map_err(|_| "expected an address such as 127.0.0.1, or a network such as 10.0.0.0/8")
}
