//! Keeps other sites' pages from using a visitor's browser against the server.

use std::net::IpAddr;
use std::str::FromStr;

use axum::http::uri::{Authority, Uri};
use axum::http::{HeaderMap, header};
use lifejar_protocol::Refusal;

use crate::why::Why;

/// An origin as browsers send it: lower case, with no path and no default port.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Origin {
    text: String,
    authority: Authority,
}

impl Origin {
    pub fn as_str(&self) -> &str {
        &self.text
    }
}

impl FromStr for Origin {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Origin, &'static str> {
        let parse = || {
            let uri: Uri = text.to_ascii_lowercase().parse().ok()?;
            let scheme = uri.scheme_str()?;
            let authority = uri.authority()?.as_str();
            let authority = authority.strip_suffix(if scheme == "https" { ":443" } else { ":80" }).unwrap_or(authority);
            let origin = Origin { text: format!("{scheme}://{authority}"), authority: authority.parse().ok()? };
            (uri.path() == "/" && uri.query().is_none()).then_some(origin)
        };
        parse().ok_or("expected an origin such as https://life.example.org")
    }
}

pub struct Origins {
    pub allowed: Vec<Origin>,
    /// A server on loopback checks `Host` too, or a site could reach it by pointing its own name at 127.0.0.1.
    pub loopback_only: bool,
}

impl Origins {
    pub fn check(&self, headers: &HeaderMap) -> Result<(), Refusal> {
        let text = |name| headers.get(name).map(|value| value.to_str().unwrap_or_default());
        let refuse = |what| Err(Why::NotAdmitted { what }.into());
        let host = text(header::HOST);
        if self.loopback_only && host.is_some_and(|host| !self.admits_host(host)) {
            return refuse("host name");
        }
        let admitted =
            |origin: Origin| self.allowed.contains(&origin) || host.is_some_and(|host| origin.authority == host);
        match text(header::ORIGIN) {
            Some(origin) if !origin.parse().is_ok_and(admitted) => refuse("origin"),
            _ => Ok(()),
        }
    }

    /// The allowed origin that a `Host` header stands for.
    pub fn named(&self, host: &str) -> Option<&Origin> {
        self.allowed.iter().find(|origin| origin.authority == host)
    }

    fn admits_host(&self, host: &str) -> bool {
        let Ok(authority) = host.to_ascii_lowercase().parse::<Authority>() else { return false };
        is_this_machine(host) || self.allowed.iter().any(|origin| origin.authority.host() == authority.host())
    }
}

/// Whether a `Host` header can only mean the machine that sent it.
pub fn is_this_machine(host: &str) -> bool {
    let Ok(authority) = host.to_ascii_lowercase().parse::<Authority>() else { return false };
    let name = authority.host();
    name == "localhost"
        || name.ends_with(".localhost")
        || name.trim_matches(['[', ']']).parse().is_ok_and(|ip: IpAddr| ip.is_loopback())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn admits(loopback_only: bool, host: &str, origin: Option<&str>) -> bool {
        let mut headers = HeaderMap::from_iter([(header::HOST, host.parse().unwrap())]);
        headers.extend(origin.map(|origin| (header::ORIGIN, origin.parse().unwrap())));
        Origins { allowed: vec!["HTTPS://Life.Example:443/".parse().unwrap()], loopback_only }.check(&headers).is_ok()
    }

    #[test]
    fn admits_programs_its_own_page_and_named_origins() {
        assert!(admits(true, "127.0.0.1:8080", None));
        assert!(admits(true, "[::1]:8080", Some("http://[::1]:8080")));
        assert!(admits(true, "localhost:8080", Some("https://life.example")));
        assert!(admits(true, "life.example", Some("https://life.example")));
        assert!(admits(false, "jar.lan:8080", Some("http://jar.lan:8080")));
    }

    #[test]
    fn refuses_every_other_page() {
        for origin in ["null", "", "http://127.0.0.1:9", "http://life.example", "https://life.example.evil.example"] {
            assert!(!admits(true, "127.0.0.1:8080", Some(origin)), "{origin}");
        }
        assert!(!admits(true, "rebound.example:8080", Some("http://rebound.example:8080")));
        assert!(!admits(true, "rebound.example:8080", None));
    }
}
