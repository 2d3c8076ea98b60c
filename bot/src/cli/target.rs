//! The flags that every command shares: which jar to join, and as whom.

use lifejar_bot::{Error, Options};
use lifejar_engine::Colour;
use lifejar_protocol::Encoding;

use super::flags;

#[derive(clap::Args)]
pub struct Target {
    /// The server, or a link to a jar; a keeper's link also gives the key
    #[arg(long, global = true, env = "LIFEJAR_URL", hide_env_values = true, default_value = "ws://127.0.0.1:8080")]
    url: String,
    /// The jar to join [default: main]
    #[arg(long, global = true, env = "LIFEJAR_JAR")]
    jar: Option<String>,
    /// The name that others see
    #[arg(long, global = true, env = "LIFEJAR_NAME")]
    pub name: Option<String>,
    /// The colour of the cells that it brings to life: 0 to 8, or wild, red, blue, gold, violet, cyan, pink, orange
    /// or green [default: the one that the fewest others have]
    #[arg(long, global = true, env = "LIFEJAR_COLOUR", value_parser = flags::colour)]
    colour: Option<Colour>,
    /// The jar's key or the operator's, to act as a keeper
    #[arg(long, global = true, env = "LIFEJAR_KEY", hide_env_values = true, allow_hyphen_values = true)]
    key: Option<String>,
    /// How frames are encoded
    #[arg(long, global = true, env = "LIFEJAR_FRAMES", default_value = "predicted", value_parser = flags::encoding())]
    pub frames: Encoding,
}

impl Target {
    pub fn options(&self) -> Result<Options, Error> {
        let mut options = Options::new(&self.url)?.frames(self.frames);
        if let Some(jar) = &self.jar {
            options = options.jar(jar);
        }
        if let Some(name) = &self.name {
            options = options.name(name);
        }
        if let Some(colour) = self.colour {
            options = options.colour(colour);
        }
        if let Some(key) = &self.key {
            options = options.key(key);
        }
        Ok(options)
    }
}
