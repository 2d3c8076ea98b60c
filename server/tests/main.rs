//! The commands that need no server, tested by running the real program, and the order of the modules.

#![cfg(test)]

mod completions;
mod identify;
mod layers;
mod run;
mod soups;

use std::io::Write;
use std::process::{Child, Command, Stdio};

fn start(arguments: &str, input: impl AsRef<[u8]>) -> Child {
    let mut command = Command::new(env!("CARGO_BIN_EXE_lifejar"));
    command.args(arguments.split(' ')).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn().unwrap();
    // The program need not read its input, for instance when it refuses a flag.
    _ = child.stdin.take().unwrap().write_all(input.as_ref());
    child
}
