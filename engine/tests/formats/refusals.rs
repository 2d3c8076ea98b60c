//! What is damaged or not supported is refused with its line and cause.

use lifejar_engine::RuleError;
use lifejar_engine::format::{ReadError, Warning};
use serde_json::{Value, json};

use super::{gzip, try_read};

#[track_caller]
fn assert_refused(file: impl AsRef<[u8]>, cause: &str) {
    let shown = String::from_utf8_lossy(file.as_ref());
    let error = try_read(&file).expect_err(&shown);
    assert!(error.to_string().contains(cause) && !error.is_too_large(), "{shown:?}: {error}");
}

#[test]
fn damage_is_named_with_its_line() {
    for (text, cause) in [
        ("#C\nx = 3, y = 3\nbo$\n2b?o$3o!", "line 4: unexpected character at `?o$3o!`"),
        ("Hello\r\n```\r\nbo$\r\n2bk$3o!\r\n```", "line 4: unexpected character"),
        ("bo$2bqz$3o!", "line 1: unexpected character"),
        ("bo$2b0$3o!", "line 1: a run count starts with 0"),
        ("x = 3, y = 3\nbo$2bo$3", "line 2: the pattern is cut short"),
        ("x = 3, y = 3\nbo$2b", "line 2: the pattern is truncated"),
        ("x = 3, y = 3\n.O.\n..O\nOOO", "truncated"),
        ("x = 3, y = 3, rule = B3/S23bo$2bo$3o!", "line 1: the rule and the cells have run together"),
        ("x = 64, y = 48, rule = B3/S23:T64,485$6bo$7bo$5b3o!", "the rule and the cells have run together"),
        ("x = 3, y = 13o!", "expected a number after `y =`"),
        ("2bo$o\nx = 1, y = 1\no!", "line 1: there are cells before the header"),
        ("#CXRLE Pos=3\nx = 1, y = 1\no!", "line 1: expected a position"),
        ("!Name: X\n.O.\n.?O", "line 3: unexpected character at `?O`"),
        (".CD.\n.OO.", "line 1: unexpected character"),
        (".0.\n..0\n000", "line 1: unexpected character at `0.`"),
        (".#.\n#?.", "line 2: unexpected character"),
        (".O.\n  O", "line 2: it is unclear which spaces"),
        (".O. ..O OOO", "unclear which spaces"),
        ("!Name: Glider .O. ..O OOO", "line breaks are lost"),
        ("#Life 1.06 0 1 1 2", "line breaks are lost"),
        ("[M2] #R B3/S23 .*$..*$***$ 4 1 0 0 0", "line breaks are lost"),
        ("#Life 1.05\n#P 1 two\n*", "line 2: expected a position"),
        ("#Life 1.05\n#P 0 0\n*\n.3*", "line 4: unexpected character"),
        ("#Life 1.06\n0 0\n1", "line 3: expected two integer coordinates"),
        ("#Life 1.06\n0.5 1", "line 2: expected two integer coordinates"),
        ("#Life 1.06\n0 0 1", "line 2: expected two integer coordinates"),
        ("[M2]\n*$\n5 1 0 0 0", "line 3: node 1 has the wrong size"),
        ("[M2]\n*$\n4 2 0 0 0", "line 3: this node refers to node 2"),
        ("[M2]\n*$\n4 1 0", "line 3: expected a macrocell node"),
        ("[M2]\n*********$", "line 2: a macrocell leaf"),
        ("[M2]\n*$\n**$\n4 1 0 0 0", "truncated or damaged: node 2"),
        ("#MCell 4.20\n#L .A$\n#L 2.?", "line 3: unexpected character at `?`"),
        ("#MCell 4.20\n#L .A$3", "cut short"),
        ("#MCell 4.20\n#BOARD wide\n#L A", "line 2: grid `wide`"),
        ("#MCell 4.20 #GAME Life #L .A$3A", "line breaks are lost"),
        ("! A\n2k@!\n.2O\n2?", "line 4: unexpected character"),
        ("! A\n.2O\nO3", "line 3: the pattern is cut short"),
        ("xs7_178", "says 7 cells, but it holds 5"),
        ("xp2_7y", "cut short"),
        ("xp2_7\nxs4_33", "line 2: more text follows"),
        ("[[0,1],\n[1,null]]", "line 2: expected a matrix entry of 0 or 1, but found `null`"),
        ("[[0,10]]", "found `10`"),
        ("[[0,1],[1", "truncated"),
        ("[0,1,0]", "expected a matrix row"),
        ("[[1]] [[1]]", "nothing after the matrix"),
        ("[[Infinity, 1]]", "entry of 0 or 1, but found `Infinity`"),
        ("{\"cells\": [[1]]}", "JSON object"),
        ("0,1,0\n0,2,1", "line 2: the value in column 2 is `2`"),
        ("#DIV/0!,1,0\n0,1,1", "line 1: the value in column 1"),
        (",0,1,2\n0,0,1,0", "remove any headings"),
        ("1,0\n2,1", "#Life 1.06"),
        ("0 0\n1 0\n0 1", "ambiguous"),
    ] {
        assert_refused(text, cause);
    }
}

#[test]
fn what_is_not_supported_is_named() {
    for (text, cause) in [
        ("x = 1, y = 1, rule = B3/S23:C30,20\no!", "cross-surface"),
        ("x = 1, y = 1, rule = B3/S23:S30\no!", "sphere"),
        ("x = 1, y = 1, rule = B3/S23:T30+7,20\no!", "shifted torus"),
        ("x = 1, y = 1, rule = B3/S23:T0,20\no!", "infinite"),
        ("x = 1, y = 1, rule = B3/S23:T30,twenty\no!", "expected a topology and size"),
        (
            "#C\nx = 1, y = 1, rule = R5,C0,M1,S34..58,B34..45,NM\no!",
            "line 2: rule `R5,C0,M1,S34..58,B34..45,NM`: Larger",
        ),
        ("!Rule: B2/S34L\nO", "triangular"),
        ("#Life 1.05\n#R 23/03\n*", "B0"),
        ("xq4_153/b1as12", "1a is no arrangement"),
        ("[M2]\n#R WireWorld\n1 0 3 2 1", "rule `WireWorld`: rule tables"),
        ("[M2]\n1 0 3 2 1", "multistate"),
        ("[M2]\n#FRAMES 2 0 2^0", "timeline"),
        ("x = 2, y = 1\n.pA!", "`pA` is a cell state above 1"),
        ("x = 2, y = 2\nA$\nO!", "line 3: `O` is a cell state above 1"),
        ("2B$2B!", "multistate"),
        ("xq4_153_153", "multistate"),
        ("ov_s1234", "holds no cells"),
        ("#MCell 4.20\n#GAME Larger than Life\n#L .A$..A$3A", "line 2: the MCell game `Larger than Life`"),
        ("x = 2, y = 1, rule = LifeHistory\nAF!", "line 2: a cell is in state 6, a boundary"),
        ("[M2]\n#R LifeSuper\n1 0 6 2 1", "line 3: a cell is in state 6, a boundary"),
        ("x = 2, y = 1, rule = LifeHistory\nAG!", "state 7, but its rule has only 7 states"),
        ("x = 2, y = 1, rule = /2/3\nAC!", "state 3, but its rule has only 3 states"),
        ("x = 2, y = 1, rule = /2/256\nyP!", "state 256"),
        ("x = 2, y = 1, rule = /2/3History\nA!", "rule tables and multistate"),
        ("x = 2, y = 1, rule = B03/S23History\nA!", "B0"),
    ] {
        assert_refused(text, cause);
    }
}

#[test]
fn other_files_are_told_from_patterns() {
    let mut flipped = gzip("bo$2bo$3o!");
    *flipped.iter_mut().nth_back(5).unwrap() ^= 1;
    assert_refused(flipped, "gzip data is damaged");
    assert_refused([gzip("o!"), b"rest".to_vec()].concat(), "other data follows");
    assert_refused(gzip(b"PK\x03\x04"), "zip archive");
    assert_refused(b"\x89PNG\r\n", "PNG image");
    assert_refused([&[0; 257][..], b"ustar\0\nx = 1, y = 1\no!"].concat(), "tar archive");
    assert_refused(b"%PDF-1.4\nx = 1, y = 1\no!", "PDF document");
    assert_refused(b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1\0\0", "office document");
    assert_refused(gzip(gzip(gzip("o!"))), "gzip within gzip");
    assert_refused(b"{\\rtf1 bo$2bo$3o!}", "rich text");
    assert_refused(b"\x7fELF\x02\x01\x01\0\0\x03", "binary");
    assert_refused("<html><body><pre>bo$2bo$3o!</pre>", "web page");
    assert_refused("Dear Bob,\nno glider today.", "line 1: no pattern found: `Dear Bob,`");
    assert_refused("#C Lost\n########", "only comments");
    assert_refused(" \r\n\t\n", "empty");
    assert_refused("```\n```", "no pattern");
}

#[test]
fn a_refusal_has_a_word_and_values_for_programs() {
    for (text, cause, values) in [
        ("#C\nbo$\n2b?{line}!", "rle_character", json!({"line": 3, "text": "?{line}!"})),
        ("0,1,0\n0,2,1", "sheet_value", json!({"line": 2, "column": 2, "text": "2"})),
        ("9999999999o!", "too_long_run", json!({"line": 1, "limit": 2_000_000_000})),
    ] {
        let error = try_read(text).unwrap_err();
        assert_eq!((error.cause(), Value::from(error.values())), (cause, values));
    }
    let error = try_read("x = 1, y = 1, rule = W110\no!").unwrap_err();
    assert_eq!((error.cause(), &error.values()["text"]), ("rule_family", &json!("W110")));
}

#[test]
fn a_warning_has_them_too() {
    let pattern = try_read("Look:\n.O.\nOOO").unwrap();
    let [warning] = pattern.detailed_warnings() else { panic!("{pattern:?}") };
    assert_eq!((warning.cause(), warning.values().into()), ("text_passed_over", json!({"line": 1, "text": "Look:"})));
    assert_eq!(pattern.warnings(), ["the text on line 1 was passed over: `Look:`"]);
}

#[test]
fn the_manual_lists_every_cause() {
    let manual = include_str!("../../../docs/patterns.md");
    for cause in ReadError::CAUSES.iter().chain(RuleError::CAUSES).chain(Warning::CAUSES) {
        assert!(manual.contains(&format!("`{cause}`")), "{cause}");
    }
}
