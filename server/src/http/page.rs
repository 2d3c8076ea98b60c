//! The two pages, with what a crawler needs written into their heads.

use std::sync::Arc;

use axum::extract::State;
use axum::http::{HeaderMap, HeaderValue, StatusCode, Uri, header};
use axum::response::{IntoResponse, Redirect, Response};
use lifejar_protocol::ErrorCode;

use super::error::{ApiResult, Named};
use super::{FRAMEABLE, assets};
use crate::app::App;
use crate::shelf::{JarMeta, MAIN, check_name};

const TITLE: &str = "<title>lifejar</title>";
const NOINDEX: &str = r#"<meta name="robots" content="noindex">"#;

struct Page {
    file: &'static str,
    /// Its links are `/{route}/{jar}`.
    route: &'static str,
    /// Whether it is a listed jar's proper address, for a search engine.
    indexed: bool,
}

const WHOLE: Page = Page { file: "index.html", route: "j", indexed: true };
const EMBED: Page = Page { file: "embed.html", route: "embed", indexed: false };

pub async fn main(State(app): State<Arc<App>>, uri: Uri, headers: HeaderMap) -> ApiResult<Response> {
    WHOLE.serve(&app, MAIN, &uri, &headers).await
}

pub async fn jar(State(app): State<Arc<App>>, Named(link): Named, uri: Uri, headers: HeaderMap) -> ApiResult<Response> {
    WHOLE.serve(&app, &link, &uri, &headers).await
}

/// It gives no commands and uses no key, so a page that frames it can trick nobody into anything.
pub async fn embed(
    State(app): State<Arc<App>>,
    Named(link): Named,
    uri: Uri,
    headers: HeaderMap,
) -> ApiResult<Response> {
    let mut response = EMBED.serve(&app, &link, &uri, &headers).await?;
    response.headers_mut().insert(header::CONTENT_SECURITY_POLICY, HeaderValue::from_static(FRAMEABLE));
    Ok(response)
}

impl Page {
    /// A jar that does not exist gets the page too, which says so.
    async fn serve(&self, app: &App, link: &str, uri: &Uri, headers: &HeaderMap) -> ApiResult<Response> {
        // A link that was typed, or that ended a sentence, has capitals or punctuation which no name can have.
        let name = link.trim_end_matches(|last: char| !last.is_alphanumeric() && last != '-').to_ascii_lowercase();
        let failure = |status| Ok((status, self.with_head(app, TITLE, &HeaderMap::new())?).into_response());
        if check_name(&name).is_err() {
            return failure(StatusCode::BAD_REQUEST);
        }
        if name != link {
            let query = uri.query().map(|query| format!("?{query}")).unwrap_or_default();
            return Ok(Redirect::permanent(&format!("{}/{}/{name}{query}", app.path(), self.route)).into_response());
        }
        match app.shelf.slot(&name).await {
            Ok(slot) => self.with_head(app, &self.head(&name, &slot.meta(), &app.root(headers)), headers),
            Err(refusal) if refusal.code == ErrorCode::NotFound => failure(StatusCode::NOT_FOUND),
            Err(_) => self.with_head(app, &format!("{TITLE}{NOINDEX}"), headers),
        }
    }

    fn head(&self, name: &str, meta: &JarMeta, root: &str) -> String {
        let called = meta.title.as_deref().or((name != MAIN).then_some(name));
        let title = called.map_or("lifejar".to_owned(), |called| format!("{called} · lifejar"));
        let mut tags = vec![format!("<title>{}</title>", escape(&title))];
        let preview = [
            ("og:type", "website"),
            ("og:site_name", "lifejar"),
            ("og:title", called.unwrap_or("lifejar")),
            ("og:url", &format!("{root}/j/{name}")),
            ("og:image", &format!("{root}/api/jars/{name}/picture.png")),
        ];
        tags.extend(
            preview.map(|(property, text)| format!(r#"<meta property="{property}" content="{}">"#, escape(text))),
        );
        tags.push(r#"<meta name="twitter:card" content="summary_large_image">"#.to_owned());
        tags.extend((!(self.indexed && meta.listed)).then(|| NOINDEX.to_owned()));
        tags.join("\n    ")
    }

    /// The scripts find the server's path from their own address, so only the page's links to them need it.
    fn with_head(&self, app: &App, head: &str, headers: &HeaderMap) -> ApiResult<Response> {
        let bytes = assets::html(self.file)?;
        let page = String::from_utf8_lossy(&bytes).replace("\"/assets/", &format!("\"{}/assets/", app.path()));
        Ok(assets::tagged("text/html; charset=utf-8", page.replacen(TITLE, head, 1).into(), headers))
    }
}

fn escape(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}
