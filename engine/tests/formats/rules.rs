//! How rules may be spelled.

use lifejar_engine::{Rule, RuleError};
use proptest::prelude::*;

use crate::stepping::strategies::{rule, seeded};

#[test]
fn spellings() {
    for (canonical, spellings) in [
        ("B3/S23", &["b3s23", "S23/B3", "s23b3", "23/3", " B3 / S32 ", "B3 S23", "B3_S23", "b3-s23", "B3\\S23"][..]),
        ("B3/S23", &["B3/23", "23/B3", "23/3/2", "B3/S23/C2", "LIFE", "Conway's Life", "Life (B3/S23)"]),
        ("B36/S23", &["HighLife", "high life", "23/36", "B36/S23 (my favourite)"]),
        ("B3678/S34678", &["Day & Night", "DayAndNight"]),
        ("B2/S", &["b2s", "/2", "B2", "B2/", "S/B2", "Seeds"]),
        ("B/S012345678", &["012345678/", "bs012345678"]),
        ("B/S", &["B/S"]),
        ("B/S012", &["S012", "s210"]),
        ("B3/S12", &["Flock"]),
        ("B2-a/S12", &["B2ceikn/S12", "b2-a_s12", "b2-as12", "12/2-a", "Just Friends", "B2c2e2ikn/S1ce2-"]),
        ("B2n3/S23-q", &["LeapLife"]),
        ("B4aceikny/S", &["B4-qjrtwz/S"]),
        ("B4-qrtwz/S", &["B4aceijkny/S"]),
        ("B3/S", &["B2-aceikn3/S"]),
        ("B2/S34H", &["b2s34h", "34/2H"]),
        ("B2/S013V", &["b2s013v"]),
        ("B3/S23", &["MAPARYXfhZofugWaH7oaIDogBZofuhogOiAaIDogIAAgAAWaH7oaIDogGiA6ICAAIAAaIDogIAAgACAAIAAAAAAAA=="]),
        ("MAPFgFoF2gWgH5oF4B+gH4A6A", &["MAPFgFoF2gWgH5oF4B+gH4A6A==", "mapFgFoF2gWgH5oF4B+gH4A6A/2"]),
        ("MAPH/lphg/3", &["MAPH/lphg==/3"]),
        ("345/2/4", &["B2/S345/C4", "B2/S345/4", "g4b2s345", "S345/B2/G4", "Star Wars", "345_2_4"]),
        ("/2/3", &["B2/S/C3", "Brian's Brain", "BriansBrain"]),
        ("345/26/4H", &["B26/S345/C4H", "g4b26s345h"]),
        ("12/2-a/256", &["B2-a/S12/C256"]),
    ] {
        for spelling in spellings {
            assert_eq!(spelling.parse::<Rule>().map(String::from).as_deref(), Ok(canonical), "{spelling}");
        }
    }
}

#[test]
fn other_families_are_refused_by_name() {
    for (error, spellings) in [
        (RuleError::BirthOnZero, &["B03/S23", "23/03", "AntiLife", "2/02/3", "MAPgAAAAA"][..]),
        (RuleError::NeighbourCount, &["B39/S23", "9/3", "B7/S3H", "B2/S5V"]),
        (RuleError::Letter { count: 1, letter: 'a' }, &["B1a/S23", "B2/S1-a"]),
        (RuleError::Letter { count: 2, letter: 'a' }, &["B2a/S3H"]),
        (RuleError::States, &["/2/1", "/2/257", "MAPHmlphg/0"]),
        (RuleError::Map, &["MAP", "MAPARYXfhZofugWaH7oaIDogBZofuhogOi", "MAPHml?hg"]),
        (RuleError::Multistate, &["LifeHistory", "B36/S23Super", "WireWorld"]),
        (RuleError::Neighbourhood("isotropic hexagonal"), &["B2o/S2m34H"]),
        (RuleError::Neighbourhood("triangular"), &["B45/S34L", "B3/S12LV", "B2/S1LE", "B4X/S9YL"]),
        (RuleError::Neighbourhood("Larger than Life"), &["R5,C0,M1,S34..58,B34..45,NM", "5,34,45,34,58"]),
        (RuleError::Neighbourhood("one-dimensional (Wolfram)"), &["W110"]),
        (RuleError::GridSuffix, &["B3/S23:T30,20"]),
        (
            RuleError::Malformed,
            &["", "/", "B", "23", "S", "B2a-c/S", "B3/B3", "B3/S2 3", "B3/S23/", "banana", "Life (B2/S)", "é/ü"],
        ),
    ] {
        for spelling in spellings {
            assert_eq!(spelling.parse::<Rule>(), Err(error.clone()), "{spelling}");
        }
    }
}

#[test]
fn no_part_of_a_long_text_is_ignored() {
    assert_eq!(format!("B2{}/S23", " ".repeat(300)).parse::<Rule>(), Err(RuleError::Malformed));
}

#[test]
fn every_rule_reads_back_from_its_own_spelling() {
    for (birth, survival) in (0..256).flat_map(|birth| (0..512).step_by(7).map(move |survival| (birth << 1, survival)))
    {
        let rule = Rule::new(birth, survival).unwrap();
        assert_eq!(rule.to_string().parse(), Ok(rule));
    }
}

proptest! {
    #![proptest_config(seeded(500))]

    #[test]
    fn a_rule_of_any_family_is_known_by_its_spelling_and_by_its_table(rule in rule()) {
        prop_assert_eq!(rule.to_string().parse(), Ok(rule));
        prop_assert_eq!(Rule::from_table(&rule.table(), rule.states()), Ok(rule));
        prop_assert_eq!(Rule::new(rule.birth(), rule.survival()) == Ok(rule), rule.is_life_like());
    }
}
