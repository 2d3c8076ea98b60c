//! Files with more than two states, and what else a file says that is not kept.

use lifejar_engine::format::{self, About, Format, Pattern, Warning};
use lifejar_engine::{Edge, Rule, soup};
use proptest::prelude::*;

use super::{GLIDER, cells, read};
use crate::stepping::strategies::{embers, seeded};

fn causes(pattern: &Pattern) -> Vec<&'static str> {
    pattern.detailed_warnings().iter().map(Warning::cause).collect()
}

#[test]
fn a_history_or_super_pattern_is_read_in_its_base_rule() {
    for (text, rule) in [
        ("x = 3, y = 3, rule = LifeHistory\nBAB$2DC$AEA!", "B3/S23"),
        ("x = 3, y = 3, rule = lifehistory BAB$2DC$AEA!", "B3/S23"),
        ("x = 3, y = 3, rule = B2-a/S12History:T8,8\nbo$2bo$3o!", "B2-a/S12"),
        ("x = 3, y = 3, rule = B2/S34HSuper\nXpA$2HM$AGW!", "B2/S34H"),
        ("[M2]\n#R LifeHistory\n1 2 1 0 4\n1 0 0 3 0\n1 5 1 0 0\n1 1 2 0 0\n2 1 2 3 4", "B3/S23"),
    ] {
        let pattern = read(text);
        assert_eq!((cells(&pattern), pattern.rule()), (GLIDER.to_vec(), rule.parse().ok()), "{text}");
        assert_eq!((causes(&pattern), pattern.has_dying_cells()), (vec!["marks_dropped"], false), "{text}");
    }
}

#[test]
fn every_format_with_states_holds_the_same_dying_cells() {
    for text in [
        "x = 3, y = 2, rule = 345/2/30\nB.A$pB2C!",
        "[M2]\n#R 345/2/30\n1 2 0 26 3\n1 1 0 3 0\n2 1 2 0 0",
        "#MCell 4.20\n#GAME Generations\n#RULE 345/2/30\n#D Remark\n#L B.A$aB2\n#L C",
    ] {
        let pattern = read(text);
        assert_eq!(cells(&pattern), [(2, 0)], "{text}");
        assert_eq!(Vec::from_iter(pattern.dying_states()), [(0, 0, 2), (0, 1, 26), (1, 1, 3), (2, 1, 3)], "{text}");
        assert_eq!(pattern.live_box().map(|cells| (cells.width, cells.height)), Some((3, 2)));
        assert!(pattern.place(2, 2, None, false).is_err(), "dying cells must fit too");
    }
}

#[test]
fn an_mcell_board_is_a_bounded_grid_with_the_pattern_where_golly_puts_it() {
    for (wrap, edge) in [("#WRAP 1", Edge::Torus), ("#WRAP 0", Edge::Dead), ("", Edge::Dead)] {
        let pattern = read(format!("#MCell 4.20\n#BOARD 10x9\n{wrap}\n#L .A$..B$3A"));
        assert_eq!(pattern.grid().map(|grid| (grid.width, grid.height, grid.edge)), Some((10, 9, edge)));
        let placed = pattern.place(10, 9, None, true).unwrap();
        assert_eq!(placed.live_box().map(|cells| (cells.x, cells.y)), Some((4, 3)));
        assert_eq!(cells(&pattern), GLIDER);
    }
}

#[test]
fn rows_with_counts_under_a_comment_are_dblife() {
    for text in ["! Glider\n.O\n2.O\n3O", "1k1h@!\n.O\n..O\nOOO\n", "!\n! Glider\n\n@!\n.O\n! More\n2.O\n3O"] {
        let pattern = read(text);
        assert_eq!((cells(&pattern), causes(&pattern)), (GLIDER.to_vec(), vec![]), "{text}");
    }
}

#[test]
fn a_second_row_of_headings_is_passed_over_with_the_first() {
    for second in ["a,b,c", "(cm),(cm),(cm)", "[s],%,-"] {
        let pattern = read(format!("A,B,C\n{second}\n0,1,0\n0,0,1\n1,1,1"));
        assert_eq!((cells(&pattern), causes(&pattern)), (GLIDER.to_vec(), vec!["text_passed_over"]), "{second}");
    }
}

#[test]
fn only_a_script_that_changes_cells_earns_a_warning() {
    for (script, warnings) in [
        ("[[ PASTET 40 PASTE 3o! 9 9 ]]", &["script_not_run"][..]),
        ("[[ ZOOM 4 ]] and\n#C [[ THEME 6\n#C KILLGLIDERS ]]", &["script_not_run"]),
        ("[[ ZOOM 4 LABEL 1 1 4 \"PASTE here\" ]] PASTE", &[]),
    ] {
        for text in [format!("#C {script}\nbo$2bo$3o!"), format!("bo$2bo$3o!\n#C {script}")] {
            assert_eq!(causes(&read(&text)), warnings, "{text}");
        }
    }
}

#[test]
fn a_position_that_is_ignored_or_off_the_grid_is_named() {
    let verdict = |position: &str, grid: &str, at| {
        let pattern = read(format!("{position}\nx = 3, y = 3, rule = B3/S23{grid}\nbo$2bo$3o!"));
        let verdict = pattern.check_position(9, 7, at, true);
        verdict.map_or_else(|error| Some(error.cause()), |warning| warning.map(|warning| warning.cause()))
    };
    assert_eq!(verdict("#CXRLE Pos=1,0", "", None), Some("position_ignored"));
    assert_eq!(verdict("#CXRLE Pos=3,2", ":P9,7", None), Some("position_off_grid"));
    assert_eq!(verdict("#CXRLE Pos=3,2", ":P9,7", Some((0, 0))), None);
    assert_eq!(verdict("#CXRLE Pos=1,0", ":P9,7", None), None);
    assert_eq!(verdict("#CXRLE Pos=-1,-1", "", None), None);
    assert_eq!(verdict("", "", None), None);
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn rle_keeps_every_state(width in 1..200u32, height in 1..20u32, ratio in 0.0..1.0, seed: u64) {
        let dying = embers(width, height, seed);
        let soup = soup(width, height, ratio, !seed);
        let alive = lifejar_engine::Bitmap::from_cells(width, height, soup.cells().filter(|&(x, y)| dying.get(x, y) == 0));
        let about = About::new("345/2/256".parse::<Rule>().unwrap()).with_edge(Edge::Torus);
        let mut text = Vec::new();
        format::write_with_dying(&mut text, Format::Rle, &alive, &dying, &about).unwrap();
        prop_assert!(text.split(|&byte| byte == b'\n').all(|line| line.len() <= 70));

        let pattern = read(&text);
        prop_assert_eq!(pattern.place(width, height, None, true), Ok(alive));
        prop_assert_eq!(pattern.place_dying(width, height, None, true), Ok(dying));
        let mut again = Vec::new();
        format::write_pattern(&mut again, Format::Rle, &pattern, &about).unwrap();
        prop_assert_eq!(again, text);
    }
}
