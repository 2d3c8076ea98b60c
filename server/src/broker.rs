//! The connection to NATS, and whether it is of any use just now.

use std::collections::HashMap;
use std::net::IpAddr;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::Context;
use async_nats::{Client, ConnectOptions, Event, ServerAddr, ServerError};
use parking_lot::Mutex;
use percent_encoding::percent_decode_str;
use tokio::sync::watch;

/// The most bytes in one message. NATS allows 1 MiB by default, headers included.
pub const PIECE: usize = 512 << 10;

/// How long NATS has to answer.
pub const TIMEOUT: Duration = Duration::from_secs(2);

/// How long NATS servers that have just started get to choose leaders.
pub const STARTING: Duration = Duration::from_secs(30);

/// The same denial is logged no more often than this, and at most so many different ones in that time.
const DENIAL_QUIET: Duration = Duration::from_secs(60);
const MOST_DENIALS: usize = 16;

#[derive(Clone, Default, clap::Args)]
#[command(next_help_heading = "Cluster")]
pub struct Options {
    /// Join the cluster on this NATS server, which must run JetStream; repeatable
    #[arg(long, env = "LIFEJAR_NATS", hide_env_values = true, value_name = "URL", value_delimiter = ',')]
    pub nats: Vec<ServerAddr>,

    /// How many NATS servers keep a copy of everything [default: 1, or as it was last set]
    #[arg(long, env = "LIFEJAR_NATS_REPLICAS", value_name = "N", requires = "nats", value_parser = clap::value_parser!(u8).range(1..=5))]
    pub nats_replicas: Option<u8>,

    /// The user name for NATS
    #[arg(long, env = "LIFEJAR_NATS_USER", value_name = "NAME", requires_all = ["nats", "nats_password"])]
    nats_user: Option<String>,

    /// That user's password
    #[arg(
        long,
        env = "LIFEJAR_NATS_PASSWORD",
        hide_env_values = true,
        value_name = "PASSWORD",
        requires = "nats_user"
    )]
    nats_password: Option<String>,

    /// A token for NATS
    #[arg(long, env = "LIFEJAR_NATS_TOKEN", hide_env_values = true, value_name = "TOKEN", requires = "nats")]
    nats_token: Option<String>,

    /// A NATS credentials file
    #[arg(long, env = "LIFEJAR_NATS_CREDS", value_name = "FILE", requires = "nats")]
    nats_creds: Option<PathBuf>,

    /// Require TLS, and trust this certificate authority; a tls:// URL alone trusts the system's
    #[arg(long, env = "LIFEJAR_NATS_CA", value_name = "PEM", requires = "nats")]
    nats_ca: Option<PathBuf>,

    /// A client certificate for NATS
    #[arg(long, env = "LIFEJAR_NATS_CERT", value_name = "PEM", requires_all = ["nats", "nats_cert_key"])]
    nats_cert: Option<PathBuf>,

    /// That certificate's private key
    #[arg(long, env = "LIFEJAR_NATS_CERT_KEY", value_name = "PEM", requires = "nats_cert")]
    nats_cert_key: Option<PathBuf>,
}

#[derive(Clone)]
pub struct Broker {
    pub client: Client,
    /// Every change is announced, also where a reconnection is too quick for the value to be seen false.
    pub connected: watch::Receiver<bool>,
    pub denials: Arc<Denials>,
}

/// What NATS will not do until its operator steps in: a subject that is not permitted, or a write with no room for it.
#[derive(Default)]
pub struct Denials {
    last: Mutex<Option<(Instant, String)>>,
    logged: Mutex<HashMap<String, Instant>>,
}

impl Denials {
    pub fn note(&self, cause: String) {
        let mut logged = self.logged.lock();
        logged.retain(|_, at| at.elapsed() < DENIAL_QUIET);
        if logged.len() < MOST_DENIALS && !logged.contains_key(&cause) {
            tracing::error!("{cause}");
            logged.insert(cause.clone(), Instant::now());
        }
        *self.last.lock() = Some((Instant::now(), cause));
    }

    /// One that may be why a request has just failed. A subject that is not permitted shows to it only as silence.
    pub fn recent(&self) -> Option<String> {
        self.last.lock().clone().filter(|(at, _)| at.elapsed() < 2 * TIMEOUT).map(|(_, cause)| cause)
    }
}

impl Broker {
    pub async fn connect(options: &Options, name: &str) -> anyhow::Result<Broker> {
        let (announce, connected) = watch::channel(true);
        let denials = Arc::new(Denials::default());
        let noted = denials.clone();
        let on_event = move |event| {
            match event {
                Event::Connected => drop(announce.send_replace(true)),
                Event::Disconnected | Event::Closed => drop(announce.send_replace(false)),
                Event::ServerError(ServerError::Other(cause)) if cause.to_lowercase().contains("permission") => {
                    noted.note(format!("NATS refuses a subject that a node needs: {cause}"));
                }
                _ => {}
            }
            async {}
        };
        let connector = ConnectOptions::new()
            .name(name)
            .event_callback(on_event)
            .ping_interval(Duration::from_secs(1))
            .connection_timeout(TIMEOUT)
            .request_timeout(Some(TIMEOUT))
            .subscription_capacity(4096)
            .reconnect_delay_callback(|attempts| Duration::from_millis(50 * attempts.min(10) as u64));
        // Named without the URL, which may hold a password.
        let places: Vec<_> = options.nats.iter().map(|server| format!("{}:{}", server.host(), server.port())).collect();
        let client = options.secure(connector).await?.connect(options.nats.clone()).await;
        let client =
            client.map_err(|error| anyhow::anyhow!("cannot connect to NATS at {}: {error}", places.join(", ")))?;
        anyhow::ensure!(client.max_payload() > PIECE + 4096, "NATS must allow a max_payload of 1 MiB, its default");
        if options.has_tls() {
            options.discover_over_tls(&client).await?;
        }
        Ok(Broker { client, connected, denials })
    }

    /// While it is false, the client would hold messages back and send them late.
    pub fn is_connected(&self) -> bool {
        self.client.connection_state() == async_nats::connection::State::Connected
    }
}

fn is_address(url: &ServerAddr) -> bool {
    url.host().trim_matches(['[', ']']).parse::<IpAddr>().is_ok()
}

impl Options {
    fn has_tls(&self) -> bool {
        self.nats_ca.is_some() || self.nats_cert.is_some() || self.nats.iter().any(ServerAddr::tls_required)
    }

    /// Before 2.12 a broker names the others only before TLS begins, where anyone could have, so the client ignores them.
    /// They are safe to try if each must prove its address to the operator's own authority.
    async fn discover_over_tls(&self, client: &Client) -> anyhow::Result<()> {
        let named = client.server_info().connect_urls;
        if self.nats_ca.is_some() && self.nats.iter().all(is_address) {
            let is_new =
                |url: &ServerAddr| self.nats.iter().all(|it| (it.host(), it.port()) != (url.host(), url.port()));
            let others = named.iter().filter_map(|place| format!("tls://{place}").parse().ok());
            let pool: Vec<_> = self.nats.iter().cloned().chain(others.filter(is_address).filter(is_new)).collect();
            client.set_server_pool(pool).await.context("cannot use the brokers that NATS names")?;
        } else if self.nats.len() == 1 && named.len() > 1 && client.server_pool().await?.len() == 1 {
            tracing::warn!("the other brokers were not discovered over TLS; repeat --nats for each, to fail over");
        }
        Ok(())
    }

    async fn secure(&self, mut connector: ConnectOptions) -> anyhow::Result<ConnectOptions> {
        let decode = |text: &str| percent_decode_str(text).decode_utf8_lossy().into_owned();
        let in_url = self.nats.iter().find_map(|url| Some((decode(url.username()?), url.password().map(decode))));
        match self.nats_user.clone().map(|user| (user, self.nats_password.clone())).or(in_url) {
            Some((user, Some(password))) => connector = connector.user_and_password(user, password),
            Some((token, None)) => connector = connector.token(token),
            None => {}
        }
        if let Some(token) = &self.nats_token {
            connector = connector.token(token.clone());
        }
        if let Some(path) = &self.nats_creds {
            connector =
                connector.credentials_file(path).await.with_context(|| format!("cannot read {}", path.display()))?;
        }
        if let Some(path) = &self.nats_ca {
            connector = connector.add_root_certificates(path.clone()).require_tls(true);
        }
        if let Some((certificate, key)) = self.nats_cert.clone().zip(self.nats_cert_key.clone()) {
            connector = connector.add_client_certificate(certificate, key).require_tls(true);
        }
        // A discovered broker is otherwise verified by the name of the one that told of it, and an address is no name.
        if self.has_tls() && self.nats.iter().all(is_address) {
            connector = connector.verify_discovered_servers_by_ip();
        }
        Ok(connector)
    }
}
