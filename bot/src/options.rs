//! Where to connect, and as whom.

use lifejar_engine::{Colour, Rect};
use lifejar_protocol::{Encoding, Feed, Version};
use url::{Url, form_urlencoded};

use crate::Error;

/// What [`Client::connect`](crate::Client::connect) needs. It has no `Debug`, because it may hold a key.
#[derive(Clone)]
pub struct Options {
    /// The server's root, with the scheme `http` or `https`.
    server: Url,
    jar: String,
    feeds: Vec<Feed>,
    pub(crate) frames: Encoding,
    pub(crate) colour: Option<Colour>,
    pub(crate) name: Option<String>,
    pub(crate) key: Option<String>,
    pub(crate) view: Option<Rect>,
}

impl Options {
    /// Predicted frames of the jar `main` at this address: `ws://`, `wss://`, `http://`, `https://` or `HOST:PORT`.
    ///
    /// The address of a jar's page (`/j/NAME`) or socket (`?jar=NAME`) means that jar, and a keeper's link
    /// (`#key=KEY`) gives its key.
    pub fn new(address: &str) -> Result<Options, Error> {
        let keyless = address.split('#').next().unwrap_or_default();
        let bad = |cause: String| Error::Address(format!("`{keyless}` is not a server's address: {cause}"));
        let (scheme, rest) = address.trim().split_once("://").unwrap_or(("ws", address.trim()));
        let scheme = match scheme {
            "ws" | "http" => "http",
            "wss" | "https" => "https",
            _ => return Err(bad("it must start with ws:// or wss://".into())),
        };
        let mut server = Url::parse(&format!("{scheme}://{rest}")).map_err(|error| bad(error.to_string()))?;
        let path = server.path().trim_end_matches('/').to_owned();
        let (root, jar) = path
            .rsplit_once("/j/")
            .or(path.rsplit_once("/embed/"))
            .unwrap_or((path.strip_suffix("/ws").unwrap_or(&path), "main"));
        let jar = parameter(server.query(), "jar").unwrap_or_else(|| jar.to_owned());
        let key = parameter(server.fragment(), "key");
        server.set_path(root);
        server.set_query(None);
        server.set_fragment(None);
        Ok(Options {
            server,
            jar,
            feeds: Vec::new(),
            frames: Encoding::Predicted,
            colour: None,
            name: None,
            key,
            view: None,
        })
    }

    /// Joins this jar.
    pub fn jar(self, jar: impl Into<String>) -> Options {
        Options { jar: jar.into(), ..self }
    }

    /// Is shown to others by this name.
    pub fn name(self, name: impl Into<String>) -> Options {
        Options { name: Some(name.into()), ..self }
    }

    /// Brings cells to life in this colour. Without one, the server gives the one that the fewest others have.
    pub fn colour(self, colour: Colour) -> Options {
        Options { colour: Some(colour), ..self }
    }

    /// Becomes a keeper with this key.
    pub fn key(self, key: impl Into<String>) -> Options {
        Options { key: Some(key.into()), ..self }
    }

    /// Receives frames in this encoding.
    pub fn frames(self, frames: Encoding) -> Options {
        Options { frames, ..self }
    }

    /// Mirrors this part of the jar; `None` leaves the choice to the server.
    pub fn view(self, view: impl Into<Option<Rect>>) -> Options {
        Options { view: view.into(), ..self }
    }

    /// Also receives this feed.
    pub fn feed(mut self, feed: Feed) -> Options {
        self.feeds.push(feed);
        self
    }

    /// The address of the WebSocket, for protocol 1. It never holds the key.
    pub fn socket_url(&self) -> String {
        self.socket_url_for(Version::One)
    }

    /// As [`socket_url`](Self::socket_url), for any version of the protocol.
    pub fn socket_url_for(&self, version: Version) -> String {
        let mut url = self.url(&["ws"]);
        let feeds: Vec<_> = self.feeds.iter().map(Feed::to_string).collect();
        let parameters = [
            ("protocol", Some(version.to_string())),
            ("jar", Some(self.jar.clone())),
            ("frames", Some(self.frames.to_string())),
            ("name", self.name.clone()),
            ("colour", self.colour.map(|colour| colour.to_string())),
            ("view", self.view.map(|Rect { x, y, width, height }| format!("{x},{y},{width},{height}"))),
            ("feeds", (!feeds.is_empty()).then(|| feeds.join(","))),
        ];
        url.query_pairs_mut().extend_pairs(parameters.into_iter().filter_map(|(name, value)| Some((name, value?))));
        url.as_str().replacen("http", "ws", 1)
    }

    /// The address of one of the jar's HTTP routes, such as `pattern`.
    pub fn api_url(&self, route: &str) -> String {
        self.url(&["api", "jars", &self.jar, route]).into()
    }

    /// The `Authorization` header that those routes take, if there is a key.
    pub fn authorization(&self) -> Option<String> {
        self.key.as_ref().map(|key| format!("Bearer {key}"))
    }

    fn url(&self, segments: &[&str]) -> Url {
        let mut url = self.server.clone();
        if let Ok(mut path) = url.path_segments_mut() {
            path.pop_if_empty().extend(segments);
        }
        url
    }
}

fn parameter(pairs: Option<&str>, wanted: &str) -> Option<String> {
    let found = form_urlencoded::parse(pairs?.as_bytes()).find(|(name, value)| name == wanted && !value.is_empty());
    found.map(|(_, value)| value.into_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_address_that_a_user_may_paste_works() {
        for (address, pattern) in [
            ("ws://a:1", "http://a:1/api/jars/main/pattern"),
            ("a:1", "http://a:1/api/jars/main/pattern"),
            ("wss://a/life/ws?x=1", "https://a/life/api/jars/main/pattern"),
            ("ws://a/ws?protocol=1&jar=attic", "http://a/api/jars/attic/pattern"),
            ("https://a/life/embed/class?qr", "https://a/life/api/jars/class/pattern"),
            ("https://a/j/class#key=k", "https://a/api/jars/class/pattern"),
        ] {
            assert_eq!(Options::new(address).unwrap().api_url("pattern"), pattern);
        }
        assert!(["", "ftp://a", "ws://a:port"].iter().all(|address| Options::new(address).is_err()));
    }

    #[test]
    fn a_keepers_link_gives_its_key_and_no_error_repeats_it() {
        let options = Options::new("https://a/j/class#at=1,2,3&key=a%2Bb").unwrap();
        assert_eq!(options.authorization().as_deref(), Some("Bearer a+b"));
        assert!(Options::new("htps://a/#key=secret").is_err_and(|error| !error.to_string().contains("secret")));
    }

    #[test]
    fn names_are_escaped_and_keys_left_out() {
        let options = Options::new("wss://a").unwrap().name("A&b=c").key("secret").feed(Feed::Log);
        assert_eq!(options.socket_url(), "wss://a/ws?protocol=1&jar=main&frames=predicted&name=A%26b%3Dc&feeds=log");
    }
}
