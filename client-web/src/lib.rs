//! The lifejar page, embedded: the files under `page/`, exactly as they are written, and the same joined for a quick start.

#[cfg(test)]
mod join;

use include_dir::{Dir, include_dir};

static PAGE: Dir<'static> = include_dir!("$CARGO_MANIFEST_DIR/page");
static JOINED: Dir<'static> = include_dir!("$OUT_DIR/joined");

/// One file of the page.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Asset {
    /// The file, uncompressed.
    pub bytes: &'static [u8],
    /// Its `Content-Type` header.
    pub content_type: &'static str,
}

/// Finds a file by its path within the page, such as `index.html` or `lang/en.js`.
///
/// The page expects `index.html` at `/` and `/j/{jar}`, `embed.html` at `/embed/{jar}`, and every other file at `/assets/{path}`.
pub fn asset(path: &str) -> Option<Asset> {
    let content_type = content_type(path)?;
    let bytes = PAGE.get_file(path)?.contents();
    Some(Asset { bytes, content_type })
}

/// A file that a [joined page](joined_page) loads.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct JoinedAsset {
    /// The file.
    pub asset: Asset,
    /// Its bytes in gzip.
    pub gzip: &'static [u8],
    /// Whether the path names this build's version of the page, so that its content never changes.
    pub is_lasting: bool,
}

/// `index.html` or `embed.html`, made to load a few [joined files](joined_asset) in place of each module and style sheet.
pub fn joined_page(path: &str) -> Option<&'static str> {
    JOINED.get_file(path).filter(|_| path.ends_with(".html"))?.contents_utf8()
}

/// Finds a joined page's file by its path under `/assets/`, such as `index-{version}/main.js`.
///
/// Any version gets this build's file, since a page that was open before an upgrade still loads its drawers.
pub fn joined_asset(path: &str) -> Option<JoinedAsset> {
    let (folder, path) = path.split_once('/')?;
    let (page, version) = folder.split_once('-')?;
    let bytes = |suffix| Some(JOINED.get_file(format!("{page}/{path}{suffix}"))?.contents());
    let asset = Asset { bytes: bytes("")?, content_type: content_type(path)? };
    Some(JoinedAsset { asset, gzip: bytes(".gz")?, is_lasting: version == env!("PAGE_VERSION") })
}

/// A file's `Content-Type`. Only these kinds of file are served, so an editor's stray backup never is.
pub fn content_type(path: &str) -> Option<&'static str> {
    match path.rsplit_once('.')?.1 {
        "html" => Some("text/html; charset=utf-8"),
        "css" => Some("text/css; charset=utf-8"),
        "js" => Some("text/javascript; charset=utf-8"),
        "svg" => Some("image/svg+xml"),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn serves_the_page_and_its_modules() {
        let index = asset("index.html").unwrap();
        assert!(index.bytes.starts_with(b"<!doctype html>"));
        assert_eq!(index.content_type, "text/html; charset=utf-8");
        assert_eq!(asset("lang/en.js").unwrap().content_type, "text/javascript; charset=utf-8");
    }

    #[test]
    fn serves_nothing_else() {
        for path in ["", "lang", "missing.js", "/index.html", "../test/lang.test.js"] {
            assert_eq!(asset(path), None, "{path}");
        }
    }

    #[test]
    fn every_embedded_file_can_be_served() {
        let mut folders = vec![&PAGE];
        while let Some(folder) = folders.pop() {
            folders.extend(folder.dirs());
            for file in folder.files() {
                let path = file.path().to_str().unwrap();
                assert!(asset(path).is_some(), "{path} has no content type");
            }
        }
    }
}
