//! `lifejar-bot`, its library and its examples.

mod colours;
mod commands;
mod library;
mod residents;
mod terminal;
mod versions;

use std::process::Output;

use lifejar_tests::{Server, command, within};
use serde_json::Value;
use tokio::io::{AsyncBufReadExt, AsyncRead, BufReader, Lines};
use tokio::process::Command;

/// `words` are split at spaces.
fn bot(url: &str, words: &str) -> Command {
    let mut bot = command("lifejar-bot");
    bot.args(["--url", url]).args(words.split_whitespace());
    bot
}

async fn finish(program: &mut Command) -> Output {
    within("a program to end", program.output()).await.unwrap()
}

/// What a program that must succeed printed.
async fn printed(program: &mut Command) -> String {
    let output = finish(program).await;
    assert!(output.status.success(), "{program:?}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

/// What a program that must fail gave as the cause.
async fn complaint(program: &mut Command) -> String {
    let output = finish(program).await;
    assert!(matches!(output.status.code(), Some(1 | 2)) && output.stdout.is_empty(), "{program:?}: {output:?}");
    String::from_utf8(output.stderr).unwrap()
}

/// Runs a command that must succeed and prints one line of JSON.
async fn run(server: &Server, words: &str) -> Value {
    serde_json::from_str(&printed(&mut bot(&server.url(), words)).await).unwrap()
}

/// What a running program prints on one of its pipes.
struct Said<R>(Lines<BufReader<R>>);

impl<R: AsyncRead + Unpin> Said<R> {
    fn new(pipe: &mut Option<R>) -> Said<R> {
        Said(BufReader::new(pipe.take().unwrap()).lines())
    }

    /// The next line that holds this text.
    async fn line_with(&mut self, text: &str) -> String {
        loop {
            let line = within(text, self.0.next_line()).await.unwrap().expect(text);
            if line.contains(text) {
                return line;
            }
        }
    }
}

/// Kills a server and starts it again at the same address.
async fn restart(server: Server, flags: &str) -> Server {
    let (launch, address) = (server.launch.clone(), server.address.clone());
    server.kill().await;
    launch.start(&format!("--listen {address} {flags}")).await
}
