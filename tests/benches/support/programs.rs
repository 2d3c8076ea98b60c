//! Builds and runs the programs that benchmarks compare against.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};

/// Runs a program and returns what it printed.
pub fn output(command: &mut Command, remedy: &str) -> Result<String> {
    let name = command.get_program().display().to_string();
    let output = command.output().with_context(|| format!("cannot run {name}: {remedy}"))?;
    ensure!(output.status.success(), "{name} failed: {remedy}\n{}", String::from_utf8_lossy(&output.stderr));
    Ok(String::from_utf8(output.stdout)?)
}

/// Compiles a C++ driver for lifelib, for this very processor, and returns the program.
///
/// `rule` is spelled as lifelib spells it, such as `b3s23`.
pub fn compile_with_lifelib(code: &str, rule: &str, folder: &Path) -> Result<PathBuf> {
    let script = &format!("import lifelib; lifelib.set_rules('{rule}'); print(lifelib.lifelib_dir)");
    let printed = output(Command::new("python3").args(["-c", script]), "pip install python-lifelib")?;
    let headers = printed.lines().last().context("lifelib did not say where it is")?;
    let (source, program) = (folder.join("lifelib.cpp"), folder.join("lifelib"));
    std::fs::write(&source, code)?;
    let arguments = ["-std=c++11", "-O3", "-march=native", "-I", headers, "-o"];
    output(Command::new("g++").args(arguments).args([&program, &source]), "install g++")?;
    Ok(program)
}
