//! A copy of the database, as one consistent state, while a server may be writing to it.

use std::fs::File;
use std::path::Path;

use anyhow::{Context, bail, ensure};

use super::file;

/// The copy is made aside, and gets its name only once it is whole and synced. `stop` gives it up.
pub async fn backup(folder: &Path, target: &Path, stop: impl Future<Output = ()>) -> anyhow::Result<()> {
    let path = file::existing(folder)?;
    file::inspect(&path)?;
    let source = file::read_only(&path)?;
    let write = async {
        ensure!(!target.exists(), "it exists already");
        let parent = std::path::absolute(target)?.with_file_name("");
        let aside = tempfile::Builder::new().prefix(".unfinished-").tempdir_in(&parent)?;
        let copy = tempfile::Builder::new().make_in(&aside, |path| File::create_new(path))?;
        let name = copy.path().to_str().context("its folder's name is not UTF-8")?.to_owned();
        let interrupter = source.get_interrupt_handle();
        let mut copying = tokio::task::spawn_blocking(move || source.execute("VACUUM INTO ?", [name]));
        tokio::select! {
            copied = &mut copying => copied??,
            () = stop => {
                interrupter.interrupt();
                let _ = copying.await;
                bail!("it was interrupted")
            }
        };
        copy.as_file().sync_all()?;
        copy.persist_noclobber(target)?;
        #[cfg(unix)]
        File::open(parent)?.sync_all()?;
        Ok(())
    };
    write.await.with_context(|| format!("cannot write the backup to {}", target.display()))
}
