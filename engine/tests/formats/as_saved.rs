//! A file reads the same however it was saved, pasted or typed.

use super::{GLIDER, cells, gzip, read};

/// A glider in every format, with a comment where the format has them.
const CLEAN: &[&str] = &[
    "#N Glider\n#C né 1969\nx = 3, y = 3, rule = B36/S23\nbo$2bo$\n3o!\n",
    "bo$2bo$3o!\n",
    "!Name: Glider\n!né 1969\n.O.\n..O\nOOO\n",
    ".O\n..O\nOOO\n",
    "#Life 1.05\n#D né 1969\n#R 23/36\n#P -1 -1\n.*\n..*\n***\n",
    "#Life 1.06\n0 -1\n1 0\n-1 1\n0 1\n1 1\n",
    "[M2] (golly 3.3)\n#R B36/S23\n.*$..*$***$\n4 0 0 0 1\n",
    "xq4_456\n",
    "[[0,1,0],\n[0,0,1],\n[1,1,1]]\n",
    "0,1,0\n0,0,1\n1,1,1\n",
    "0;1;0\n0;0;1\n1;1;1\n",
    "0\t1\t0\n0\t0\t1\n1\t1\t1\n",
];

type Change<T> = fn(&str) -> T;

const EDITS: &[Change<String>] = &[
    str::to_owned,
    str::to_uppercase,
    str::to_lowercase,
    |text| text.trim_end().to_owned(),
    |text| format!("\n\n{text}\n\n"),
    |text| text.replace('\n', "  \n"),
    |text| text.replace(' ', "\u{A0}"),
    |text| text.lines().map(|line| format!("    {line}\n")).collect(),
    |text| text.replace('\n', "\n    "),
    |text| text.lines().map(|line| format!("> > {line}\n")).collect(),
    |text| text.lines().map(|line| format!("\x1b[1;32m{line}\x1b[0m\n")).collect(),
    |text| format!("```\n{text}```\n"),
    |text| format!("# A find\n\nTry `B3/S23` on it:\n\n```life\n{text}```\n\nNice, isn't it? Only $5!"),
    |text| format!("~~~text\n{text}~~~"),
    |text| format!("[code]{}[/code]", text.trim_end()),
    |text| format!("Look: [CODE=life]\n{text}[/CODE] Thanks!"),
    |text| format!("<pre><code class=\"life\">{text}</code></pre>"),
    |text| format!("{text}```"),
    |text| format!("Code: Select all\n\n{text}"),
    |text| serde_json::to_string(&text.replace('\t', ",")).unwrap(),
];

const ENCODINGS: &[Change<Vec<u8>>] = &[
    |text| text.into(),
    |text| text.replace('\n', "\r\n").into(),
    |text| text.replace('\n', "\r").into(),
    |text| text.replace('\n', "\r\r\n").into(),
    |text| format!("\u{FEFF}{text}").into(),
    |text| format!("{text}\x1a").into(),
    |text| text.chars().map(|c| c as u8).collect(),
    |text| format!("\u{FEFF}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
    |text| format!("\u{FEFF}{text}").encode_utf16().flat_map(u16::to_be_bytes).collect(),
    |text| text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
    |text| format!("\u{FEFF}{text}").chars().flat_map(|c| u32::from(c).to_le_bytes()).collect(),
    |text| text.replace('\n', "\r\n").encode_utf16().flat_map(u16::to_be_bytes).collect(),
    |text| text.chars().flat_map(|c| u32::from(c).to_le_bytes()).collect(),
    |text| text.chars().flat_map(|c| u32::from(c).to_be_bytes()).collect(),
    |text| format!("\u{FEFF}{text}").replace('\n', "\r\n").chars().flat_map(|c| u32::from(c).to_be_bytes()).collect(),
    |text| format!("\u{FFFD}{text}").into(),
    |text| format!("{text}\0\0\0").into(),
    |text| gzip(text),
    |text| [gzip(text), vec![0; 512]].concat(),
    |text| [gzip(text), b"\r\n".to_vec()].concat(),
    |text| gzip(gzip(text)),
    |text| text.as_bytes().chunks(7).flat_map(gzip).collect(),
];

#[test]
fn every_format_survives_every_edit_and_encoding() {
    for clean in CLEAN {
        let expected = read(clean);
        assert_eq!(cells(&expected), GLIDER, "{clean}");
        assert_eq!(expected.warnings(), [""; 0], "{clean}");
        for text in EDITS.iter().map(|edit| edit(clean)) {
            for (number, encode) in ENCODINGS.iter().enumerate() {
                let found = read(encode(&text));
                assert_eq!(
                    (cells(&found), found.width(), found.height(), found.rule()),
                    (GLIDER.to_vec(), 3, 3, expected.rule()),
                    "encoding {number} of {text:?}"
                );
            }
        }
    }
}

#[test]
fn a_byte_that_is_not_utf8_is_a_space_except_as_a_lone_mark_at_the_start() {
    let files: [&[u8]; 5] = [
        b"\xb7O\xb7\n\xb7\xb7O\nOOO",
        b"\xa0O\n\xa0\xa0O\nOOO",
        b"\xff O\n  O\nOOO",
        b"\x93bo$2bo$3o!\x94",
        b"#Life 1.06\n1\xa00\n2\xa01\n0\xa02\n1\xa02\n2\xa02",
    ];
    for file in files {
        assert_eq!(cells(&read(file)), GLIDER, "{}", file.escape_ascii());
    }
    assert_eq!(read(b"x = 1, y = 1, rule = B3/S23:T9\xd77\no!").grid().map(|grid| grid.height), Some(7));
}

#[test]
fn words_are_not_taken_for_the_signatures_of_other_files() {
    let mustard = format!("#C {:>260}\n", "mustard");
    assert_eq!(mustard.find("ustar"), Some(257));
    for start in ["BMW's glider\n", "GIF of a glider\n", "#C see %PDF-1.4\n", &mustard] {
        assert_eq!(cells(&read(format!("{start}x = 3, y = 3\nbo$2bo$3o!"))), GLIDER, "{start}");
    }
}

#[test]
fn a_stray_escape_ends_with_its_line() {
    assert_eq!(cells(&read("#C \x1b\nbo$2bo$3o!")), GLIDER);
    assert_eq!(cells(&read("#C \x1b]0;title\nbo$2bo$3o!")), GLIDER);
}

#[test]
fn gliders_as_people_write_them() {
    for text in [
        "x=3 y=3\nbo$2bo$3o!",
        "y = 3; x = 3; rule = Life;\nbo$2bo$3o!",
        "x = 3, y = 3,\nrule = B3 / S23\n#C between\nbo$\n#C inside, with o$o!\n2bo$3o!",
        "x = 0, y = 0, rule =\nbo$2bo$3o!",
        "x = ?, y = -1\nbo$2bo$3o!",
        "x = 99999999999999999999, y = 3000000\nbo$2bo$3o!",
        "x = 3, y = 3, rule = Conway's Life bo$2bo$3o!thanks",
        "#N Glider #C found in 1969 x = 3, y = 3, rule = B3/S23 bo$2bo$3o!",
        "Have a look at x = 3, y = 3, rule = B3/S23\nbo$2bo$3o!",
        "Hi,\n---\n1.\nx = 3, y = 3\nbo$2bo$3o!",
        "#C a comment that the mail\nwrapped\nx = 3, y = 3\nbo$2bo$3o!",
        "#C put it in [code] tags\nx = 3, y = 3\nbo$2bo$3o! or in ``` fences\n",
        "[[ ZOOM 8 ]]\nx = 3, y = 3\nbo$2bo$3o!",
        "#P -1 -1\nx = 3, y = 3\nbo$2bo$3o!",
        "#Life 1.06\nx = 3, y = 3\nbo$2bo$3o!",
        "x = 3, y = 3, rule = B3/S23\\nbo$2bo$3o!",
        "b o $ 2\nb o $\t3 o !",
        "1b1o1$2b1o1$3o1$!",
        "bob$bbo$ooo",
        "Bo$2bo$3o!",
        ".O$2.O$3O!",
        "bo$2\u{200B}bo\u{AD}$3o!",
        "It is `bo$2bo$3o!`, I think",
        "```bo$2bo$3o!```",
        "“bo$2bo$3o!”",
        ".X.\n..X\nXXX",
        ".#.\n..#\n###",
        "-*-\n--*\n***",
        "010\n001\n111",
        ". O .\n. . O\nO O O",
        " O\n  O\nOOO",
        "□■□\n□□■\n■■■",
        "##########\n# Glider\n.O.\n! halfway\n..O\nOOO\n!",
        "Glider:\n.O.\n..O\nOOO",
        "#P\n.*\n..*\n***",
        "#Life 1.05\n.*\n\n..*\n***",
        "#Life 1.06\n#P 0 0\n.*\n..*\n***",
        "#Life 1.05\n1 0\n2 1\n0 2\n1 2\n2 2",
        "#Life 1.06\n#D unsorted, repeated\n2\t2\n+1, 0\n\n2   1\n0 2\n1 2\n1 2",
        "0 −1\n1 0\n−1 1\n0 1\n1 1",
        ".*$..*$***$\n4 1 0 0 0",
        "[M2]\n$..*$...*$.***$",
        "[M2]\n1 0 1 0 0\n1 0 0 1 0\n1 1 1 0 0\n1 1 0 0 0\n2 1 2 3 4",
        "https://catagolue.hatsya.com/object/xq4_456/b3s23",
        "[\n  [0, 1],\n  [0, 0, 1],\n  [1.0, 1.0, 1.0],\n]",
        "x = [[False, True], [False, False, True], [True, True, True]];",
        "array([[0, 1, 0],\n       [0, 0, 1],\n       [1, 1, 1]], dtype=uint8)",
        "[[0. 1. 0.]\n [0. 0. 1.]\n [1. 1. 1.]]",
        ",1,\n,,1\n1,1,1",
        "\t1\n\t\t1\n1\t1\t1",
        "0 1 0\n0 0 1\n1 1 1",
        "0, 1, 0,\n\n0, 0, 1,\n\n1, 1, 1,\n,,,",
        "sep=;\n\"0\";\"1,00\";\"0\"\n0;0;1\n1;1;1",
        "Glider,,\n,,\nA,B,C\n0,1,0\n0,0,1\n1,1,1",
        "Glider\t\t\n\t\t\nA\tB\tC\n0\t1\t0\n0\t0\t1\n1\t1\t1",
        "Glider,,\nA,B,C\nFALSE,TRUE,FALSE\nFALSE,FALSE,TRUE\nTRUE,TRUE,TRUE",
        "0.000e+00 1.000e+00 0E+00\n0 0 1\n1 1 1",
    ] {
        let pattern = read(text);
        assert_eq!((cells(&pattern), pattern.width(), pattern.height()), (GLIDER.to_vec(), 3, 3), "{text:?}");
    }
}

#[test]
fn blank_margins_count_towards_origin_and_size() {
    for text in
        ["x = 4, y = 3\n$2bo!", "$2bob$4b!", "!\n\n..O.\n....", "….\n..O.\n.", "[[],[0,0,1,0],[]]", ",,,\n,,1,\n,,,"]
    {
        let pattern = read(text);
        assert_eq!((cells(&pattern), pattern.width(), pattern.height()), (vec![(2, 1)], 4, 3), "{text:?}");
    }
}

#[test]
fn a_line_may_break_inside_a_run_count() {
    assert_eq!(cells(&read("$1\n2\nbo!")), [(12, 1)]);
}

#[test]
fn a_ragged_grid_may_start_with_a_single_cell() {
    assert_eq!(cells(&read("1\n0\n0,1")), [(0, 0), (1, 2)]);
}

#[test]
fn rows_of_hashes_are_cells_unless_something_else_is() {
    assert_eq!(cells(&read("##\n#.\n")), [(0, 0), (1, 0), (0, 1)]);
    assert_eq!(cells(&read("##\nO\n")), [(0, 0)]);
}

#[test]
fn a_header_with_no_cells_is_the_empty_pattern() {
    for text in ["!", "#N Nothing\n!", "x = 0, y = 0\n!", "x = 3, y = 3", "!Name: None", "#Life 1.05", "#Life 1.06\n"] {
        assert_eq!(read(text).population(), 0, "{text:?}");
    }
    for text in ["[M2] (golly 3.3)\n#R B3/S23", "xs0_0", "[]", "[[]]", "...\n...", "0,0"] {
        assert_eq!(read(text).live_box(), None, "{text:?}");
    }
}

#[test]
fn rules_and_names_come_from_each_format_s_own_lines() {
    for text in [
        "#N Two words\n#r 23/36\no!",
        "#N Two words\n#R 23/36\n#R -1 2\nx = 1, y = 1\no!",
        "#r B0/S\n#N  Two\twords \nx = 1, y = 1, rule = HighLife\no!",
        "#N Two words #r 23/36 x = 1, y = 1 o!",
        "!Name: Two words\n!Rule: B36/S23\n!Rule of thumb: loops are super\nO",
        "#Life 1.06\n#N Two words\n#R B36/S23\n0 0",
    ] {
        let pattern = read(text);
        assert_eq!((pattern.name(), pattern.rule()), (Some("Two words"), "B36/S23".parse().ok()), "{text:?}");
    }
}

#[test]
fn what_is_passed_over_or_assumed_is_said() {
    for (text, warning) in [
        ("x = 3, y = 3\nbo$2bo$3o", "no closing `!`"),
        ("x = 3, y = 3\nbo2bo$3o!", "header says 3×3, but the cells take 5×2"),
        ("x = 1, y = 1, rool = B2/S\no!", "`rool`"),
        ("o!\n\nx = 2, y = 1\n2o!", "line 3 has another"),
        ("```\no!\n```\nand\n```\n2o!\n```", "first block"),
        ("Title\n0,1", "line 1 was passed over"),
        ("0,1\n\n1,0", "line 2 is blank, and was passed over"),
        ("1,\n\n1,1", "line 2 is blank, and was read as a row"),
        ("O O\nOOO", "spaces"),
    ] {
        let pattern = read(text);
        assert!(matches!(pattern.warnings(), [only] if only.contains(warning)), "{text:?}: {:?}", pattern.warnings());
    }
}
