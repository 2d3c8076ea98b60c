//! `watch` in a real terminal.

use std::path::PathBuf;

use lifejar_tests::{Server, eventually, program};
use tokio::process::Command;

use super::{printed, run};

struct Terminal {
    tmux_socket: PathBuf,
}

impl Terminal {
    /// The session ends by itself: on [`quit`](Self::quit), or else when the time is up.
    async fn watch(server: &Server) -> Terminal {
        let terminal = Terminal { tmux_socket: server.launch.folder().join("tmux") };
        let bot = program("lifejar-bot");
        let watch = format!("NO_COLOR= timeout --foreground 90 {} --url {} watch", bot.display(), server.url());
        let script = format!("{watch}; echo exit $?; timeout --foreground 90 head -n 1");
        terminal.tmux(&["-f", "/dev/null", "new-session", "-d", &script]).await;
        terminal
    }

    /// Waits for a text, in which colours are escape sequences.
    async fn shows(&self, text: &str) {
        eventually(text, async || self.tmux(&["capture-pane", "-pe"]).await.contains(text).then_some(())).await;
    }

    async fn press(&self, key: &str) {
        self.tmux(&["send-keys", key]).await;
    }

    async fn quit(self) {
        self.press("q").await;
        self.shows("exit 0").await;
        self.press("Enter").await;
    }

    async fn tmux(&self, words: &[&str]) -> String {
        printed(Command::new("tmux").arg("-uS").arg(&self.tmux_socket).args(words)).await
    }
}

#[tokio::test]
#[ignore = "needs tmux"]
async fn watch_fills_a_terminal_and_obeys_its_keys() {
    let server = Server::start("--width 9 --height 6 --pattern blinker --paused").await;
    let terminal = Terminal::watch(&server).await;
    terminal.shows("generation 0 · 3 alive").await;
    terminal.press("n").await;
    terminal.shows("generation 1 ·").await;
    terminal.press("Space").await;
    terminal.shows("running").await;
    terminal.quit().await;
}

#[tokio::test]
#[ignore = "needs tmux"]
async fn watch_draws_the_cells_and_the_tally_in_their_colours() {
    const RED: &str = "\x1b[38;5;196m";
    const BLUE: &str = "\x1b[38;5;33m";
    let server = Server::start("--width 9 --height 6 --pattern xs0_0 --paused").await;
    let terminal = Terminal::watch(&server).await;
    run(&server, "toggle 0 0 --colour red").await;
    run(&server, "stamp block 4 2 --colour blue").await;
    for text in ["blue 4".to_owned(), format!("{RED}red 1"), format!("{BLUE}██")] {
        terminal.shows(&text).await;
    }
    terminal.quit().await;
}
