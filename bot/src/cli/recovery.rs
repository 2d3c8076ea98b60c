//! How the commands that stay get over a lost connection.

use lifejar_bot::{Client, Error};

use super::output::printable;

/// Reconnects after an error that may pass, and returns any other.
pub async fn recover(client: &mut Client, error: Error) -> Result<(), Error> {
    if !error.is_transient() {
        return Err(error);
    }
    tracing::warn!("{}; reconnecting", printable(error));
    client.reconnect().await?;
    tracing::info!("connected again");
    Ok(())
}
