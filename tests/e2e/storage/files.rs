//! The data folder: what is refused, what is copied, and what every release must open.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Output;

use lifejar_tests::{GLIDER, KEY, Launch, command, eventually, pick, signal};
use rusqlite::Connection;
use serde_json::{Value, json};

fn contents(folder: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let files = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    files.map(|path| (path.clone(), fs::read(path).unwrap())).collect()
}

async fn back_up(launch: &Launch, target: &Path) -> Output {
    command("lifejar").arg("backup").arg(target).arg("--data").arg(launch.folder()).output().await.unwrap()
}

#[tokio::test]
async fn a_damaged_newer_or_foreign_database_is_named_and_left_untouched() {
    let launch = Launch::unlimited();
    launch.start("--paused").await.stop().await;
    let database = launch.folder().join("lifejar.db");
    let sound = fs::read(&database).unwrap();
    let refused = async |cause: &str| {
        let before = contents(launch.folder());
        let said = launch.refusal("--rate 5").await;
        assert!(said.contains("lifejar.db") && said.contains(cause), "{said}");
        assert!(contents(launch.folder()) == before, "{said}");
    };
    let scribbled = [&sound[..4096], &vec![0xA5; sound.len() - 4096]].concat();
    for bytes in [&b"dear diary"[..], b"", &sound[..sound.len() / 2], &scribbled] {
        fs::write(&database, bytes).unwrap();
        refused("damaged").await;
    }
    for (sql, cause) in [("PRAGMA user_version = 999", "newer"), ("PRAGMA application_id = 1", "not made by lifejar")] {
        fs::write(&database, &sound).unwrap();
        Connection::open(&database).unwrap().execute_batch(sql).unwrap();
        refused(cause).await;
    }
}

#[tokio::test]
async fn the_log_of_a_crash_is_kept_beside_a_damaged_database_and_not_replayed_into_a_new_one() {
    let launch = Launch::unlimited();
    let server = launch.start("--paused").await;
    server.create(json!({"name": "attic"})).await;
    server.kill().await;
    let database = launch.folder().join("lifejar.db");
    fs::write(&database, "").unwrap();
    let before = contents(launch.folder());
    assert!(launch.refusal("").await.contains("damaged") && contents(launch.folder()) == before);

    fs::remove_file(&database).unwrap();
    launch.start("").await.get("/api/jars/attic").await.expect(404);
}

#[tokio::test]
async fn a_second_process_on_the_folder_is_refused() {
    let launch = Launch::unlimited();
    let first = launch.start("--paused").await;
    assert!(launch.refusal("").await.contains("in use by another lifejar"));
    assert_eq!(first.order("main", json!({"type": "stop"})).await["seq"], 1);
}

#[tokio::test]
async fn a_backup_of_a_live_server_has_every_jar_key_and_moment() {
    let (launch, elsewhere) = (Launch::unlimited(), Launch::unlimited());
    let copy = elsewhere.folder().join("lifejar.db");
    assert!(!back_up(&launch, &copy).await.status.success() && !copy.exists(), "there was nothing to copy");

    let server = launch.start("--rate 1000").await;
    let key = server.create(json!({"name": "attic"})).await;
    server.order("attic", json!({"type": "load", "pattern": GLIDER})).await;
    server.order("attic", json!({"type": "step", "count": 9})).await;
    assert!(back_up(&launch, &copy).await.status.success());
    let copied = fs::read(&copy).unwrap();
    assert!(!back_up(&launch, &copy).await.status.success() && fs::read(&copy).unwrap() == copied, "it overwrote");

    let restored = elsewhere.start("").await;
    for (jar, moment) in [("main", Some((0, 0))), ("attic", Some((1, 0))), ("attic", None)] {
        assert_eq!(restored.cells(jar, moment).await.unwrap(), server.cells(jar, moment).await.unwrap());
    }
    restored.call("DELETE /api/jars/attic", Some(&key), Value::Null).await.expect(204);
}

#[tokio::test]
async fn an_interrupted_backup_leaves_nothing_that_looks_like_one() {
    let launch = Launch::unlimited();
    launch.start("--paused").await.stop().await;
    // So that there is time to interrupt it.
    let padding = "CREATE TABLE padding AS WITH n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n LIMIT 1000000)
                   SELECT zeroblob(40) FROM n";
    Connection::open(launch.folder().join("lifejar.db")).unwrap().execute_batch(padding).unwrap();
    for (signal_name, leftovers) in [("INT", 0), ("KILL", 1)] {
        let backups = tempfile::tempdir().unwrap();
        let target = backups.path().join("monday.db");
        let names = || fs::read_dir(&backups).unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap());
        let mut backup =
            command("lifejar").arg("backup").arg(&target).arg("--data").arg(launch.folder()).spawn().unwrap();
        eventually("the backup to begin", async || names().next()).await;
        signal(backup.id().unwrap(), signal_name);
        assert!(!backup.wait().await.unwrap().success());
        assert!(names().all(|name| name.starts_with(".unfinished-")) && names().count() == leftovers);
    }
}

/// Triggers stand in for a crash between two writes.
#[tokio::test]
async fn what_is_left_of_a_jar_half_made_or_half_deleted_is_erased_and_a_whole_one_is_spared() {
    let launch = Launch::unlimited();
    let database = || Connection::open(launch.folder().join("lifejar.db")).unwrap();
    let count = |what: &str| database().query_row(&format!("SELECT {what}"), [], |row| row.get::<_, u32>(0)).unwrap();
    let left =
        || [count("count(DISTINCT jar) FROM checkpoints"), count("count(*) FROM documents WHERE key GLOB 'pending.*'")];
    let server = launch.start("--paused").await;
    for name in ["deleted", "spared", "cleanly-deleted"] {
        server.create(json!({"name": name})).await;
    }
    server.order("spared", json!({"type": "toggle", "x": 1, "y": 2})).await;
    server.call("DELETE /api/jars/cleanly-deleted", Some(KEY), Value::Null).await.expect(204);
    server.stop().await;
    assert_eq!(left(), [3, 0]);

    let failures = [
        "erasing BEFORE DELETE ON checkpoints",
        "labelling BEFORE INSERT ON documents WHEN new.key = 'jar.unborn'",
        "unlabelling BEFORE DELETE ON documents WHEN old.key = 'jar.spared'",
    ];
    let triggers = failures.map(|when| format!("CREATE TRIGGER {when} BEGIN SELECT raise(ABORT, 'cut short'); END;"));
    database().execute_batch(&triggers.concat()).unwrap();
    let server = launch.start("").await;
    server.call("POST /api/jars", None, json!({"name": "unborn"})).await.expect(503);
    server.call("DELETE /api/jars/deleted", Some(KEY), Value::Null).await.expect(204);
    server.call("DELETE /api/jars/spared", Some(KEY), Value::Null).await.expect(503);
    server.stop().await;
    assert_eq!(left(), [4, 3]);

    let an_hour_passes = "DROP TRIGGER erasing; DROP TRIGGER labelling; DROP TRIGGER unlabelling;
        UPDATE documents SET bytes = CAST(json_patch(CAST(bytes AS TEXT), '{\"since\": 0, \"crc\": null}') AS BLOB)
        WHERE key GLOB 'pending.*'";
    database().execute_batch(an_hour_passes).unwrap();
    let server = launch.start("").await;
    eventually("the sweep", async || (left() == [2, 0]).then_some(())).await;
    assert_eq!(server.cells("spared", None).await, Some([(1, 2)].into()));
}

/// `format-1.db` holds every kind of record and document, and `format-1.json` what the server that wrote it showed.
/// Never make them anew. Format 2 has its samples beside its types, in `server/src/journal/format/`.
#[tokio::test]
async fn a_database_of_the_first_release_still_opens() {
    let launch = Launch::unlimited();
    fs::write(launch.folder().join("lifejar.db"), include_bytes!("format-1.db")).unwrap();
    let shown: Value = serde_json::from_str(include_str!("format-1.json")).unwrap();
    let server = launch.start(&format!("--history-age 1000y {}", shown["flags"].as_str().unwrap())).await;
    let assert_shows = |now: &Value, then: &Value| {
        then.as_object().unwrap().iter().for_each(|(field, value)| assert_eq!(now[field], *value, "{field}"));
    };

    assert_shows(&server.describe("main").await, &shown["main"]);
    assert_shows(&server.describe("attic").await, &shown["attic"]);
    for (seq, generation, cells) in serde_json::from_value::<Vec<_>>(shown["moments"].clone()).unwrap() {
        assert_eq!(server.cells("main", Some((seq, generation))).await, Some(cells), "at {seq}, {generation}");
    }
    let timeline = server.get("/api/jars/main/timeline").await.expect(200);
    let events = timeline["events"].as_array().unwrap().iter();
    assert_eq!(
        events.map(|event| pick(event, &["seq", "time", "actor", "action"])).collect::<Value>(),
        shown["events"]
    );
    server.call("POST /api/jars", shown["api_key"].as_str(), json!({"name": "big", "width": 9000})).await.expect(201);
    server.call("DELETE /api/jars/attic", shown["attic_key"].as_str(), Value::Null).await.expect(204);
}
