//! The HTTP routes, which carry what no message does, or what is too large for one.

use std::io::Read;
use std::time::Duration;

use anyhow::Context;
use lifejar_bot::{Error, Options};
use ureq::http::Response;
use ureq::tls::{Certificate, RootCerts, TlsConfig};
use ureq::{Agent, Body, RequestBuilder};

use super::target::Target;

/// Long enough for a server to pack or unpack the largest jar.
const LONGEST_SILENCE: Duration = Duration::from_secs(120);

pub struct Api {
    agent: Agent,
    options: Options,
    /// Whom the jar's timeline names for what is sent.
    name: Option<String>,
}

impl Api {
    pub fn new(target: &Target) -> anyhow::Result<Api> {
        let options = target.options()?;
        // As for the WebSocket: the system's roots, and no proxy.
        let secure = options.socket_url().starts_with("wss:");
        let roots = if secure { rustls_native_certs::load_native_certs().certs } else { Vec::new() };
        let tls = TlsConfig::builder()
            .root_certs(RootCerts::from(roots.iter().map(|root| Certificate::from_der(root).to_owned())))
            .unversioned_rustls_crypto_provider(rustls::crypto::aws_lc_rs::default_provider().into());
        let config = Agent::config_builder()
            .tls_config(tls.build())
            .proxy(None)
            .http_status_as_error(false)
            .timeout_connect(Some(Duration::from_secs(15)))
            .timeout_per_read(Some(LONGEST_SILENCE))
            .timeout_per_write(Some(LONGEST_SILENCE));
        Ok(Api { agent: config.build().into(), options, name: target.name.clone() })
    }

    /// Such as `https://example.org/life`.
    pub fn root(&self) -> String {
        let url = self.options.api_url("");
        url.rsplit_once("/api/jars/").map_or(&*url, |(root, _)| root).to_owned()
    }

    /// An empty route is the jar itself.
    pub fn get(&self, route: &str, query: &str) -> anyhow::Result<impl Read + use<>> {
        let url = self.options.api_url(route);
        let url = url.trim_end_matches('/');
        body(self.with_key(self.agent.get(format!("{url}?{query}"))).call(), url)
    }

    pub fn post_to_server(&self, path: &str, json: &serde_json::Value) -> anyhow::Result<impl Read + use<>> {
        let url = self.root() + path;
        body(self.with_key(self.agent.post(&url)).send_json(json), &url)
    }

    pub fn put(&self, route: &str, query: &str, bytes: &[u8]) -> anyhow::Result<impl Read + use<>> {
        let url = self.options.api_url(route);
        // A refusal then arrives as an answer, not as a connection that breaks in mid-upload.
        let request = self.agent.put(format!("{url}?{query}")).header("Expect", "100-continue");
        let request = request.query_pairs(self.name.iter().map(|name| ("name", name)));
        body(self.with_key(request).send(bytes), &url)
    }

    fn with_key<B>(&self, request: RequestBuilder<B>) -> RequestBuilder<B> {
        match self.options.authorization() {
            Some(value) => request.header("Authorization", value),
            None => request,
        }
    }
}

fn body(answer: Result<Response<Body>, ureq::Error>, url: &str) -> anyhow::Result<impl Read + use<>> {
    // Not kept as an I/O error: a broken pipe here is a failure, unlike one on standard output.
    let answer = answer.map_err(|error| anyhow::anyhow!("{}", error.into_io()));
    let (head, mut body) = answer.with_context(|| format!("cannot reach {url}"))?.into_parts();
    if head.status.is_success() {
        Ok(body.into_reader())
    } else {
        Err(Error::from_http(head.status.as_u16(), &body.read_to_vec().unwrap_or_default()).into())
    }
}
