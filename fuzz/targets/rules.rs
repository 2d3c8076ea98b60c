//! Any text is refused, or is a rule that reads back from its own spelling.

#![no_main]

use lifejar_engine::Rule;
use lifejar_engine::format::Universe;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let universe = text.parse::<Universe>();
    if let Ok(universe) = universe {
        assert_eq!(universe.to_string().parse(), Ok(universe));
    }
    if let Ok(rule) = text.parse::<Rule>() {
        assert_eq!(Rule::from_table(&rule.table(), rule.states()), Ok(rule));
        assert_eq!(Rule::new(rule.birth(), rule.survival()) == Ok(rule), rule.is_life_like());
        assert_eq!(universe, Ok(Universe { rule, grid: None }));
    }
});
