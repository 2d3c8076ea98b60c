//! Joins and compresses the page into `$OUT_DIR/joined`, and fails on source that it cannot join.

#[path = "src/join/mod.rs"]
mod join;

use std::error::Error;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::Write;
use std::path::Path;
use std::{env, fs};

use flate2::Compression;
use flate2::write::GzEncoder;

use self::join::Files;

const PAGES: [&str; 2] = ["index", "embed"];

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=page");
    let mut sources = Files::new();
    read_folder(Path::new("page"), "", &mut sources)?;
    let out = Path::new(&env::var("OUT_DIR")?).join("joined");
    if out.exists() {
        fs::remove_dir_all(&out)?;
    }

    let pages = PAGES.map(|name| join::page(&format!("{name}.html"), &sources));
    let pages = pages.into_iter().collect::<Result<Vec<_>, _>>()?;
    let mut hasher = DefaultHasher::new();
    pages.hash(&mut hasher);
    let version = format!("{:016x}", hasher.finish());
    println!("cargo::rustc-env=PAGE_VERSION={version}");

    for (name, page) in PAGES.iter().zip(pages) {
        let html = page.html.replace("\"/assets/", &format!("\"/assets/{name}-{version}/"));
        write(&out.join(format!("{name}.html")), html.as_bytes())?;
        for (path, text) in page.files {
            let mut gzip = GzEncoder::new(Vec::new(), Compression::best());
            gzip.write_all(text.as_bytes())?;
            write(&out.join(format!("{name}/{path}.gz")), &gzip.finish()?)?;
            write(&out.join(format!("{name}/{path}")), text.as_bytes())?;
        }
    }
    Ok(())
}

fn read_folder(folder: &Path, prefix: &str, files: &mut Files) -> Result<(), Box<dyn Error>> {
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let path = format!("{prefix}{}", entry.file_name().display());
        if entry.file_type()?.is_dir() {
            read_folder(&entry.path(), &format!("{path}/"), files)?;
        } else if [".html", ".css", ".js", ".svg"].iter().any(|kind| path.ends_with(kind)) {
            let text = fs::read_to_string(entry.path()).map_err(|error| format!("{path}: {error}"))?;
            // Git on Windows may check out other line ends.
            files.insert(path, text.replace("\r\n", "\n"));
        }
    }
    Ok(())
}

fn write(path: &Path, bytes: &[u8]) -> std::io::Result<()> {
    path.parent().map(fs::create_dir_all).transpose()?;
    fs::write(path, bytes)
}
