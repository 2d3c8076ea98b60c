//! `lifejar run`.

use std::fs;
use std::io::{Read, Write};
use std::process::{Child, Command, Output};

use flate2::Compression;
use flate2::write::GzEncoder;
use serde_json::{Value, json};

const GLIDER: &str = "bo$2bo$3o!";

fn start(arguments: &str, input: impl AsRef<[u8]>) -> Child {
    crate::start(&format!("run {arguments}"), input)
}

fn finish(arguments: &str, input: impl AsRef<[u8]>) -> Output {
    start(arguments, input).wait_with_output().unwrap()
}

/// What a run prints that succeeds without a warning.
#[track_caller]
fn run(arguments: &str, input: &str) -> String {
    let output = finish(arguments, input);
    assert_eq!((output.status.code(), String::from_utf8_lossy(&output.stderr)), (Some(0), "".into()), "{arguments}");
    String::from_utf8(output.stdout).unwrap()
}

#[track_caller]
fn summary(arguments: &str, input: &str) -> Value {
    serde_json::from_str(&run(&format!("{arguments} --to summary"), input)).unwrap()
}

#[test]
fn evolves_a_library_pattern_on_the_plane() {
    let expected =
        json!({"generation": 1103, "population": 116, "rule": "B3/S23", "width": null, "height": null, "edge": null});
    assert_eq!(summary("r-pentomino --generations 1103", ""), expected);
}

#[test]
fn prints_the_live_box_on_the_plane_and_the_whole_of_a_grid() {
    assert_eq!(run("- --generations 4", GLIDER), "#C Generation 4\nx = 3, y = 3, rule = B3/S23\nbo$2bo$3o!\n");
    assert_eq!(run("- --to json", "2$3b2o!"), "[[1,1]]\n");
    assert_eq!(run("- --to json --generations 1", "o!"), "[]\n");
    assert_eq!(run("- --to cells --width 4 --height 2", "2o!"), "....\n.OO.\n");
    assert_eq!(run("- --to cells --width 4 --height 2", "[[1,1]]"), "OO..\n....\n");
    assert_eq!(run("- --to life106 --width 9 --height 9 --at -1,5", "b2o!"), "#Life 1.06\n0 5\n1 5\n");
}

#[test]
fn flags_win_over_the_file() {
    let file = "x = 3, y = 3, rule = B36/S23:P17,9\nbo$2bo$3o!";
    for (flags, expected) in [
        ("-", json!(["B36/S23", 17, 9, "dead"])),
        ("- --width 20 --rule 23/3", json!(["B3/S23", 20, 9, "dead"])),
        ("- --edge torus", json!(["B36/S23", 17, 9, "torus"])),
        ("- --rule Seeds:T8", json!(["B2/S", 8, 8, "torus"])),
    ] {
        let said = summary(flags, file);
        assert_eq!(json!([said["rule"], said["width"], said["height"], said["edge"]]), expected, "{flags}");
    }
}

#[test]
fn a_glider_circles_a_torus_and_crashes_into_a_dead_edge() {
    let grid = "- --width 8 --height 8 --to json";
    assert_eq!(run(&format!("{grid} --generations 32"), GLIDER), run(grid, GLIDER));
    assert_eq!(summary("- --width 8 --height 8 --edge dead --generations 32", GLIDER)["population"], 4);
}

#[test]
fn a_sparse_pattern_may_be_far_wider_than_any_world() {
    let blinkers = "3o1000000$2000000b3o!";
    assert!(run("- --generations 1", blinkers).ends_with("\no$o$o999998$2000000bo$2000000bo$2000000bo!\n"));
}

#[test]
fn runs_far_and_goes_on_from_macrocell() {
    // The gun gains a glider of five cells in 30 generations.
    assert_eq!(summary("gosper-glider-gun -g 3e18", "")["population"], 36 + 500_000_000_000_000_000u64);
    let half_way = run("gosper-glider-gun -g 1.5e18 --to mc", "");
    assert_eq!(summary("- -g 1.5e18", &half_way)["population"], 36 + 500_000_000_000_000_000u64);
    assert!(run("- -g 1 --to mc", &half_way).contains("\n#G 1500000000000000001\n"));
    let square = run("- --rule B12345678/S012345678 -g 2^62 --to summary", "2o$2o!");
    assert!(square.contains(&format!("\"population\":{},", ((1u128 << 63) + 2).pow(2))), "{square}");
}

#[test]
fn a_bounded_grid_skips_whole_laps_and_keeps_its_cells_in_macrocell() {
    let grid = "- --width 9 --height 7 --at 6,0";
    // The glider is back every 4 × 9 × 7 generations.
    let soon = run(&format!("{grid} -g {} --to json", (1u64 << 62) % 252), GLIDER);
    assert_eq!(run(&format!("{grid} -g 2^62 --to json"), GLIDER), soon);
    for format in ["mc", "xrle"] {
        assert_eq!(run("- --to json", &run(&format!("{grid} -g 2^62 --to {format}"), GLIDER)), soon, "{format}");
    }
    let output = finish(&format!("{grid} -g 2^62 --to json --algorithm hashlife"), GLIDER);
    assert_eq!(output.stdout, soon.as_bytes());
    assert!(String::from_utf8_lossy(&output.stderr).contains("tiles run this"));
}

#[test]
fn extended_rle_carries_on_from_the_file() {
    let header = "x = 3, y = 3, rule = B3/S23";
    let notes = "#N Ant\n#O Someone, 1970\n#C  It flies.\n#C";
    let later = run("- -g 8 --to xrle", &format!("#CXRLE Pos=-5,7 Gen=100\n{notes}\n{header}\n{GLIDER}"));
    assert_eq!(later, format!("#CXRLE Pos=-3,9 Gen=108\n{notes}\n{header}\n{GLIDER}\n"));
    assert_eq!(run("- --to xrle", &run("- --to mc", &later)), later);
    let picture = "!Name: Ant\n!Author: Someone, 1970\n!It flies.\n.O\n..O\nOOO";
    assert!(
        run("- --to xrle", picture).starts_with("#CXRLE Pos=0,0 Gen=0\n#N Ant\n#O Someone, 1970\n#C It flies.\nx =")
    );
}

#[test]
fn a_table_has_the_first_generation_each_kth_and_the_last() {
    let expected = "generation,population\n0,5\n500,174\n1000,156\n1103,116\n";
    for flags in ["--algorithm tiles", "--algorithm hashlife", "--width 2000 --height 2000"] {
        assert_eq!(run(&format!("r-pentomino -g 1103 --every 500 --to csv {flags}"), ""), expected, "{flags}");
    }
    assert_eq!(run("- --to csv", GLIDER), "generation,population\n0,5\n");
    assert_eq!(run("- -g 8 --every 4 --to csv", GLIDER), "generation,population\n0,5\n4,5\n8,5\n");
}

#[test]
#[cfg(unix)]
fn ctrl_c_ends_a_table_after_a_whole_row() {
    let mut child = start("- -g 2^62 --every 1 --to csv", GLIDER);
    child.stdout.as_mut().unwrap().read_exact(&mut [0; 100]).unwrap();
    assert!(Command::new("kill").args(["-INT", &child.id().to_string()]).status().unwrap().success());
    let output = child.wait_with_output().unwrap();
    let said = String::from_utf8_lossy(&output.stderr);
    let generation = said.trim().strip_prefix("lifejar: interrupted at generation ").unwrap();
    assert!(output.stdout.ends_with(format!("\n{generation},5\n").as_bytes()));
    assert_eq!(output.status.code(), Some(130));
}

#[test]
fn a_failure_names_its_cause_and_prints_nothing() {
    let mut bomb = GzEncoder::new(Vec::new(), Compression::best());
    bomb.write_all(&vec![b'b'; 1 << 20]).unwrap();
    let bomb = bomb.finish().unwrap().repeat(2048);
    for (arguments, input, cause) in [
        ("no-such-file.rle", &b""[..], "no-such-file.rle"),
        ("-", b"bo$\n2b?o!", "standard input: line 2: unexpected character"),
        ("-", &bomb, "past the limit of 64 MiB"),
        ("- --width 8", b"o!", "both --width and --height"),
        ("- --width 0 --height 8", b"o!", "1..=16384"),
        ("- --width 8 --height 8", b"40o!", "needs a grid of 40×8"),
        ("- --width 8 --height 8 --at -1,0", b"o!", "top or left edge"),
        ("- --rule B03/S23", b"o!", "B0"),
        ("- --to png", b"o!", "life106"),
        ("- --to json", b"o99999$99999bo!", "use `rle`"),
        ("gosper-glider-gun -g 2^40", b"", "macrocell"),
        ("- -g 2^64", b"o!", "below 2^64"),
        ("- --every 5", b"o!", "--to csv"),
        ("- --every 0 --to csv", b"o!", "1 or more"),
        ("- --memory 512", b"o!", "such as 500MB"),
        ("- --memory 2MB --width 9000 --height 9000", b"o!", "needs --memory"),
        ("acorn --rule Seeds -g 1e9 --memory 1MiB", b"", "memory limit of 1.0 MiB at generation"),
        ("- --rule 345/2/4 --to mc", b"o!", "two states"),
    ] {
        let output = finish(arguments, input);
        let said = String::from_utf8_lossy(&output.stderr);
        assert!(matches!(output.status.code(), Some(1 | 2)) && output.stdout.is_empty(), "{arguments}: {output:?}");
        assert!(said.contains(cause), "{arguments}: {said}");
    }
}

#[test]
fn warnings_go_to_standard_error() {
    let output = finish("- --to cells", "2o");
    assert_eq!((output.status.code(), &output.stdout[..]), (Some(0), &b"OO\n"[..]));
    assert!(String::from_utf8_lossy(&output.stderr).contains("no closing `!`"));
}

#[test]
fn a_closed_pipe_ends_it_quietly() {
    let mut child = start("- --width 4096 --height 4096 --to json", GLIDER);
    child.stdout.take().unwrap().read_exact(&mut [0; 10]).unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()));
}

#[test]
#[ignore = "needs bgolly"]
fn golly_runs_what_is_written_as_the_same_world() {
    let folder = tempfile::tempdir().unwrap();
    let (ours, theirs) = (folder.path().join("ours"), folder.path().join("theirs.rle"));
    for (flags, format) in [
        ("--width 37 --height 22 --at 0,17 --edge dead --rule B3/S12345", "rle"),
        ("--width 22 --height 37 --at 14,1 --edge torus", "rle"),
        ("--rule B3/S12345", "rle"),
        ("--width 37 --height 22 --at 0,17 --edge dead --rule B3/S12345", "xrle"),
        ("--width 37 --height 22 --at 0,17 --edge dead --rule B3/S12345", "mc"),
        ("--rule B3/S12345", "mc"),
        ("--rule B3/S23", "cells"),
        ("--rule B3/S12345", "life106"),
    ] {
        let written = run(&format!("acorn {flags} --generations 3 --to {format}"), "");
        fs::write(&ours, &written).unwrap();
        // Golly counts on from the generation that a file states.
        let end = if matches!(format, "xrle" | "mc") { "63" } else { "60" };
        let algorithm = if format == "mc" { "HashLife" } else { "QuickLife" };
        let golly = Command::new("bgolly")
            .args(["-q", "-q", "-a", algorithm, "-m", end, "-o"])
            .args([&theirs, &ours])
            .output()
            .unwrap();
        assert!(golly.status.success(), "{golly:?}");
        // Golly's own RLE has no position, so compare the live cells' boxes: an edge that is met elsewhere changes them.
        let boxed = |text: &str, generations| {
            run("- --to json", &run(&format!("- --generations {generations} --to life106"), text))
        };
        let expected = boxed(&fs::read_to_string(&theirs).unwrap(), 0);
        assert_eq!(boxed(&written, 60), expected, "{flags} as {format}");
        assert_ne!(expected, "[]\n");
    }
}
