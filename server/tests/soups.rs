//! `lifejar soups`.

use std::collections::BTreeMap;

use lifejar_engine::{format, soup};
use serde_json::Value;

#[track_caller]
fn lines(arguments: &str, input: &str) -> Vec<String> {
    let output = crate::start(arguments, input).wait_with_output().unwrap();
    assert!(output.status.success(), "{output:?}");
    String::from_utf8(output.stdout).unwrap().lines().map(str::to_owned).collect()
}

#[test]
fn every_output_tells_of_the_same_soups_in_the_order_of_their_seeds() {
    let soups = |flags: &str| lines(&format!("soups --count 30 --seed 7 --size 12 --ratio 0.4 {flags}"), "");
    let (json, rows) = (soups("--to jsonl"), soups("--threads 1"));
    assert_eq!((json.len(), rows.len()), (30, 31));
    assert_eq!(rows[0], "seed,kind,population,lifespan,final_population,objects,period");
    let mut census = BTreeMap::<String, u64>::new();
    for ((line, row), seed) in json.iter().zip(&rows[1..]).zip(7..) {
        let mut said: serde_json::Map<String, Value> = serde_json::from_str(line).unwrap();
        assert_eq!(said.remove("seed").unwrap(), seed);
        let rle = said.remove("rle").unwrap();
        let rle = rle.as_str().unwrap();
        let cells = format::read(rle.as_bytes(), &format::Limits::default()).unwrap().to_bitmap().unwrap();
        assert_eq!(cells, soup(12, 12, 0.4, seed));
        let said = Value::from(said);
        assert_eq!(said, serde_json::from_str::<Value>(&lines("identify - --json", rle)[0]).unwrap());
        let start = format!("{seed},{},{},{},", said["kind"].as_str().unwrap(), cells.population(), said["lifespan"]);
        assert!(row.starts_with(&start), "{row}");
        for (code, count) in said["census"].as_object().into_iter().flatten() {
            *census.entry(code.clone()).or_default() += count.as_u64().unwrap();
        }
    }
    let totals = soups("--to census");
    let totals: Vec<Vec<&str>> = totals.iter().map(|row| row.split(',').collect()).collect();
    assert_eq!(totals[0], ["apgcode", "count", "name"]);
    assert!(totals.contains(&vec!["xs4_33", &census["xs4_33"].to_string(), "\"block\""]));
    let counts: Vec<(String, u64)> = totals[1..].iter().map(|row| (row[0].into(), row[1].parse().unwrap())).collect();
    assert!(counts.is_sorted_by(|above, below| above.1 >= below.1));
    assert_eq!(BTreeMap::from_iter(counts), census);
}

#[test]
fn wrong_flags_are_named() {
    for (flags, cause) in [
        ("", "--count"),
        ("--count 1 --ratio NaN", "from 0 to 1"),
        ("--count 1 --size 0", "1..=16384"),
        ("--count 2^63 --seed 2^63", "pass 2^64"),
        ("--count 1 --rule 345/2/4 --to census", "two states"),
    ] {
        let output = crate::start(format!("soups {flags}").trim(), "").wait_with_output().unwrap();
        assert!(!output.status.success() && output.stdout.is_empty(), "{flags}");
        assert!(String::from_utf8_lossy(&output.stderr).contains(cause), "{output:?}");
    }
}
