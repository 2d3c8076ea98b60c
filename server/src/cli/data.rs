//! The data folder, and the commands that look after it.

use std::env;
use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use tempfile::NamedTempFile;

use super::signals;
use crate::guard::generate_key;
use crate::store::sqlite;

const KEY_FILE: &str = "operator.key";

#[derive(clap::Args)]
pub struct Folder {
    /// Where jars are stored; with --nats, only the operator's key [default: the platform's data folder]
    #[arg(long, env = "LIFEJAR_DATA", value_name = "DIR")]
    data: Option<PathBuf>,
}

impl Folder {
    pub fn path(&self) -> anyhow::Result<PathBuf> {
        let usual = || Some(directories::ProjectDirs::from("", "", "lifejar")?.data_dir().to_owned());
        let path = self.data.clone().or_else(usual).context("there is no home folder to keep jars in; pass --data")?;
        ensure!(!path.is_file(), "{} is a file, and --data takes a folder", path.display());
        Ok(path)
    }
}

/// Copy the stored jars and keys to a file, while the server runs
#[derive(clap::Args)]
#[command(after_help = "To restore, stop the server and put the file in an empty data folder as lifejar.db.")]
pub struct Backup {
    /// A file that does not exist yet
    file: PathBuf,

    #[command(flatten)]
    folder: Folder,
}

impl Backup {
    pub fn execute(self) -> anyhow::Result<()> {
        tokio::runtime::Runtime::new()?
            .block_on(async { sqlite::backup(&self.folder.path()?, &self.file, signals::stop_signal()?).await })
    }
}

/// Print the operator's key: LIFEJAR_KEY, or else the one in the data folder
#[derive(clap::Args)]
pub struct Key {
    /// Replace it first; a running server takes the new one when it is restarted
    #[arg(long)]
    reset: bool,

    #[command(flatten)]
    folder: Folder,
}

impl Key {
    pub fn execute(self) -> anyhow::Result<()> {
        let folder = self.folder.path()?;
        if let Some(given) = env::var("LIFEJAR_KEY").ok().filter(|key| !key.is_empty()) {
            ensure!(!self.reset, "LIFEJAR_KEY is set, and wins over the folder's key; change that");
            return Ok(writeln!(io::stdout(), "{given}")?);
        }
        let is_new = !folder.join(KEY_FILE).exists();
        let key = if self.reset { new_operator_key(&folder)? } else { operator_key(&folder)? };
        if is_new {
            let folder = folder.display();
            eprintln!("lifejar: {folder} had no key, so this one is new: no running server knows it. See --data.");
        }
        Ok(writeln!(io::stdout(), "{key}")?)
    }
}

/// The key in the folder, which is made if there is none.
pub fn operator_key(folder: &Path) -> anyhow::Result<String> {
    let path = folder.join(KEY_FILE);
    match fs::read_to_string(&path).map(|text| text.trim_start_matches('\u{feff}').trim().to_owned()) {
        Ok(key) if !key.is_empty() => Ok(key),
        Err(error) if error.kind() != io::ErrorKind::NotFound => {
            Err(error).with_context(|| format!("cannot read {}", path.display()))
        }
        _ => new_operator_key(folder),
    }
}

/// A failure leaves the old key as it was. The new file is readable by its owner alone.
fn new_operator_key(folder: &Path) -> anyhow::Result<String> {
    let key = generate_key();
    let path = folder.join(KEY_FILE);
    let write = || -> io::Result<()> {
        fs::create_dir_all(folder)?;
        let mut file = NamedTempFile::new_in(folder)?;
        // A key that root resets must stay readable to the service that owns the folder. Others may not give it away.
        #[cfg(unix)]
        let _ =
            std::os::unix::fs::fchown(&file, Some(std::os::unix::fs::MetadataExt::uid(&fs::metadata(folder)?)), None);
        writeln!(file, "{key}")?;
        file.as_file().sync_all()?;
        file.persist(&path)?;
        Ok(())
    };
    write().with_context(|| format!("cannot write {}", path.display()))?;
    Ok(key)
}
