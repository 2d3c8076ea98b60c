//! Where visitors find a server that is behind a proxy.

use std::str::FromStr;

use url::Url;

use super::Origin;

/// A path that began with one of these could not be told from a request whose path the proxy has stripped.
const OWN_ROUTES: [&str; 8] = ["api", "assets", "embed", "healthz", "j", "metrics", "readyz", "ws"];

#[derive(Clone, Debug)]
pub struct PublicUrl {
    pub origin: Origin,
    root: String,
}

impl PublicUrl {
    /// Such as `https://example.org/life`, with no slash at its end.
    pub fn root(&self) -> &str {
        &self.root
    }

    /// Such as `/life`, or empty.
    pub fn path(&self) -> &str {
        self.root.strip_prefix(self.origin.as_str()).unwrap_or_default()
    }
}

impl FromStr for PublicUrl {
    type Err = String;

    fn from_str(text: &str) -> Result<PublicUrl, String> {
        let is_plain = |url: &Url| {
            matches!(url.scheme(), "http" | "https")
                && (url.username(), url.password(), url.query(), url.fragment()) == ("", None, None, None)
        };
        let url = Url::parse(text).ok().filter(is_plain);
        let url = url.ok_or("expected an address such as https://example.org/life/")?;
        let origin: Origin = url.origin().ascii_serialization().parse()?;
        let path = url.path().trim_end_matches('/');
        let is_safe = |letter: char| letter.is_ascii_alphanumeric() || "/-._~%".contains(letter);
        if !path.chars().all(is_safe) || path.contains("//") {
            return Err("each part of its path may have letters, digits and - . _ ~".into());
        }
        if let Some(route) = path.split('/').nth(1).filter(|first| OWN_ROUTES.contains(first)) {
            return Err(format!("its path cannot begin with /{route}, which is one of lifejar's own routes"));
        }
        Ok(PublicUrl { root: format!("{}{path}", origin.as_str()), origin })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn is_tidied_or_refused() {
        for (text, root, path) in [
            ("HTTPS://Example.org:443/Life/", "https://example.org/Life", "/Life"),
            ("http://example.org:81", "http://example.org:81", ""),
            ("https://example.org/~ada/çay", "https://example.org/~ada/%C3%A7ay", "/~ada/%C3%A7ay"),
        ] {
            let url: PublicUrl = text.parse().unwrap();
            assert_eq!((url.root(), url.path()), (root, path));
        }
        for text in
            ["example.org", "ws://a/", "http://a/?x", "http://u:p@a/", "http://a//b", "http://a/*", "http://a/api"]
        {
            assert!(text.parse::<PublicUrl>().is_err(), "{text}");
        }
    }
}
