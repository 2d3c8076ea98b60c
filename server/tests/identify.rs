//! `lifejar identify` and `lifejar patterns`.

use serde_json::{Value, json};

/// The exit code, standard output and standard error.
fn lifejar(arguments: &str, input: &str) -> (i32, String, String) {
    let output = crate::start(arguments, input).wait_with_output().unwrap();
    (
        output.status.code().unwrap(),
        String::from_utf8(output.stdout).unwrap(),
        String::from_utf8(output.stderr).unwrap(),
    )
}

#[track_caller]
fn text(arguments: &str, input: &str) -> String {
    let (code, out, error) = lifejar(arguments, input);
    assert_eq!((code, error.as_str()), (0, ""), "{arguments}");
    out
}

#[track_caller]
fn json(arguments: &str, input: &str) -> Value {
    serde_json::from_str(&text(&format!("{arguments} --json"), input)).unwrap()
}

#[test]
fn json_has_every_field_and_null_where_one_does_not_apply() {
    let expected = json!({
        "kind": "spaceship", "name": "glider", "period": 4, "dx": -1, "dy": -1, "speed": "c/4",
        "direction": "north-west", "apgcode": "xq4_153", "lifespan": null, "final_population": null, "census": null,
        "output": null, "rule": "B3/S23", "population": 5, "generations": 4,
    });
    assert_eq!(json("identify -", "3o$o$bo!"), expected);
    assert_eq!(json("identify xp2_7", "")["name"], "blinker");
}

#[test]
fn people_get_the_ash_by_name_and_the_speed_in_words() {
    let expected = "\
Name              B-heptomino
Kind              settles
Rule              B3/S23
Population        7
Lifespan          148
Final population  28
Ash               3 × block (xs4_33)
                  2 × glider (xq4_153)
                  1 × ship (xs6_356)
";
    assert_eq!(text("identify b-heptomino", ""), expected);
    let rake = text("identify space-rake", "");
    assert!(rake.ends_with("c/2 east (dx 10, dy 0)\nEach period makes 1 × glider (xq4_153)\n"), "{rake}");
}

#[test]
fn the_rule_comes_from_the_flag_or_else_the_file() {
    let file = "x = 3, y = 3, rule = B36/S23\nb2o$2o$bo!";
    let fate = |arguments| ["kind", "name", "lifespan"].map(|field| json(arguments, file)[field].clone());
    assert_eq!(fate("identify -"), [json!("dies"), Value::Null, json!(9)]);
    assert_eq!(fate("identify - --rule B3/S23"), [json!("settles"), json!("R-pentomino"), json!(1103)]);
}

#[test]
fn a_bounded_grid_is_ignored_with_a_warning() {
    let (code, out, error) = lifejar("identify -", "x = 3, y = 1, rule = B3/S23:T3,3\n3o!");
    assert!(code == 0 && out.contains("blinker") && error.contains("unbounded plane"), "{out}{error}");
}

#[test]
fn past_the_effort_it_says_how_far_it_looked() {
    let (code, out, error) = lifejar("identify acorn --rule B2/S --effort quick", "");
    assert!(code == 0 && out.contains("unknown after ") && error.contains("--effort thorough"), "{out}{error}");
    let (code, out, _) = lifejar("identify - --effort quick", &"1000o$".repeat(1_000));
    assert!(code == 0 && out.contains("too large to follow"), "{out}");
}

#[test]
fn failures_name_their_cause() {
    for (arguments, input, cause) in [
        ("identify no-such-file.rle", "", "no-such-file.rle"),
        ("identify -", "x = 1, y = 1, rule = B03/S23\no!", "B0"),
        ("patterns unicorn", "", "unicorn"),
    ] {
        let (code, out, error) = lifejar(arguments, input);
        assert!(code == 1 && out.is_empty() && error.contains(cause), "{arguments}: {error}");
    }
}

#[test]
fn the_listing_has_a_line_for_every_pattern() {
    let (listing, library) = (text("patterns", ""), json("patterns", ""));
    let slugs: Vec<_> = library["patterns"].as_array().unwrap().iter().map(|it| it["slug"].as_str()).collect();
    assert_eq!(listing.lines().map(|line| line.split(' ').next()).collect::<Vec<_>>(), slugs);
    assert!(listing.contains(" spaceship, period 48, c/6 north-west, in B36/S23\n"), "{listing}");
}

#[test]
fn one_pattern_is_shown_with_its_credit_and_picture() {
    assert!(text("patterns Glider", "").ends_with("Found by Richard Guy in 1970.\n\n.O.\n..O\nOOO\n"));
    assert_eq!(json("patterns lwss", "")["slug"], "lightweight-spaceship");
}
