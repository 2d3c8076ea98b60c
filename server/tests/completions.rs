//! `lifejar completions`.

#[test]
fn a_flag_that_takes_one_of_a_few_words_completes_to_them() {
    let script = crate::start("completions bash", "").wait_with_output().unwrap().stdout;
    assert!(String::from_utf8(script).unwrap().contains("open draw watch"));
}

#[test]
fn a_script_names_the_flags_and_survives_a_closed_pipe() {
    let script = crate::start("completions bash", "").wait_with_output().unwrap().stdout;
    assert!(String::from_utf8(script).unwrap().contains("--on-stale"));

    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_lifejar"));
    let output = command.args(["completions", "bash"]).stdout(writer).output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()));
}
