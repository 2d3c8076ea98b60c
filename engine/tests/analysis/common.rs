use lifejar_engine::Rule;
use lifejar_engine::analysis::{Effort, common_objects};
use lifejar_engine::library::find;

use super::cancelled;

fn apgcode(name: &str) -> &'static str {
    find(name).unwrap().apgcode.as_deref().unwrap()
}

#[test]
fn in_life_everyday_ash_is_common_and_the_rest_is_not() {
    let common = common_objects(Rule::LIFE, &Effort::quick());
    for name in
        ["block", "blinker", "beehive", "glider", "loaf", "boat", "ship", "tub", "pond", "long boat", "toad", "beacon"]
    {
        assert!(common.contains(apgcode(name)), "{name}");
    }
    for name in ["pulsar", "pentadecathlon", "lightweight spaceship", "eater 1", "paperclip", "snake"] {
        assert!(!common.contains(apgcode(name)), "{name}");
    }
    assert_eq!(common, common_objects(Rule::LIFE, &Effort::thorough()));
}

#[test]
fn each_rule_has_common_objects_of_its_own() {
    let in_two_by_two = common_objects("B36/S125".parse().unwrap(), &Effort::quick());
    assert!(in_two_by_two.contains("xs2_3"), "the domino is missing from {in_two_by_two:?}");
    assert!(!in_two_by_two.contains(apgcode("block")));
}

#[test]
fn it_ends_in_rules_that_explode_fill_up_or_die() {
    for rule in ["B2/S", "B1/S1", "B1357/S1357", "B12345678/S012345678", "B/S"] {
        assert!(common_objects(rule.parse().unwrap(), &Effort::quick()).is_empty(), "{rule}");
    }
}

#[test]
fn it_can_be_cancelled() {
    assert!(common_objects(Rule::LIFE, &cancelled()).is_empty());
}
