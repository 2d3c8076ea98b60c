use std::collections::HashSet;

use lifejar_engine::analysis::{Effort, Kind, identify};
use lifejar_engine::format::{self, Limits};
use lifejar_engine::library::{all, find};
use lifejar_engine::{Plane, Rule};

#[test]
fn every_entry_does_what_it_states() {
    for entry in all() {
        let pattern = format::read(entry.rle.as_bytes(), &Limits::default()).unwrap();
        assert_eq!((pattern.name(), pattern.rule()), (Some(entry.name.as_str()), Some(entry.rule)));
        assert_eq!(pattern.live_box().map(|live| (live.width, live.height)), Some((entry.width, entry.height)));
        let found = identify(&pattern, entry.rule, &Effort::quick());
        assert_eq!(
            (found.name, found.kind, found.period, found.dx, found.dy, found.lifespan, &found.apgcode),
            (Some(&*entry.name), entry.kind, entry.period, entry.dx, entry.dy, entry.lifespan, &entry.apgcode),
        );
    }
}

#[test]
fn the_replicator_doubles_in_twelve_generations() {
    let entry = find("replicator").unwrap();
    let mut plane = Plane::new(entry.rule);
    plane.paste(&entry.cells(), 0, 0);
    plane.step(12).unwrap();
    let twins: HashSet<_> = plane.cells().collect();
    let copy = |by: i64| entry.cells().cells().map(|(x, y)| (i64::from(x) + by, i64::from(y) + by)).collect::<Vec<_>>();
    assert_eq!(twins, [copy(-2), copy(2)].concat().into_iter().collect());
}

#[test]
fn every_kind_is_stocked_and_described() {
    assert!(all().len() >= 100);
    for kind in [Kind::StillLife, Kind::Oscillator, Kind::Spaceship, Kind::Gun, Kind::Puffer, Kind::Settles] {
        assert!(all().iter().filter(|entry| entry.kind == kind && entry.rule == Rule::LIFE).count() >= 5, "{kind}");
    }
    assert!(all().iter().filter(|entry| entry.rule != Rule::LIFE).count() >= 5);
    let sentences: HashSet<_> = all().iter().flat_map(|entry| [&entry.description, &entry.description_tr]).collect();
    assert_eq!(sentences.len(), 2 * all().len());
    assert!(sentences.iter().all(|sentence| sentence.ends_with('.')));
}

#[test]
fn every_name_leads_to_its_own_entry() {
    for entry in all() {
        for name in entry.aliases.iter().chain([&entry.slug, &entry.name, &entry.name.to_uppercase()]) {
            assert_eq!(find(name), Some(entry), "{name}");
        }
    }
    assert_eq!(find("Koks_Galaxy").unwrap().slug, "koks-galaxy");
    assert!(["", "glider.rle", "./glider"].iter().all(|name| find(name).is_none()));
}
