//! Damage is noticed and named, never passes for a whole jar, and costs no more than what it has hit.

use std::fs;

use lifejar_tests::{Cells, KEY, Launch, Server, moment};
use rusqlite::Connection;
use serde_json::{Value, json};

/// A stopped server's database. `main` and `attic` have a few edits each, and `attic` has later checkpoints among them.
struct Folder {
    launch: Launch,
    sound: Vec<u8>,
    /// What each of the two holds.
    cells: Cells,
}

impl Folder {
    async fn new() -> Folder {
        let launch = Launch::unlimited();
        let server = launch.start("--width 16 --height 16 --paused").await;
        server.create(json!({"name": "attic", "title": "The attic", "width": 16, "height": 16})).await;
        let cells: Cells = (0..6).map(|x| (x, 1)).collect();
        for jar in ["main", "attic"] {
            let mut viewer = server.join(&format!("jar={jar}")).await;
            viewer.tell(json!({"type": "clear"})).await;
            for &(x, y) in &cells {
                // Enough for a checkpoint.
                for _ in 0..if (jar, x) == ("attic", 2) { 3 } else { 0 } {
                    viewer.tell(json!({"type": "set", "cells": vec![[0, 0]; 48_000], "alive": false})).await;
                }
                viewer.tell(json!({"type": "toggle", "x": x, "y": y})).await;
            }
        }
        assert_eq!(launch.check("").await, (true, "jars read: 2; faults: 0\n".into()), "beside a running server");
        // Killed, so that no checkpoint is added at the end. Closing a connection moves the log into the database.
        server.kill().await;
        let folder = Folder { launch, sound: Vec::new(), cells };
        folder.database().execute_batch("PRAGMA wal_checkpoint(TRUNCATE)").unwrap();
        Folder { sound: fs::read(folder.launch.folder().join("lifejar.db")).unwrap(), ..folder }
    }

    fn database(&self) -> Connection {
        Connection::open(self.launch.folder().join("lifejar.db")).unwrap()
    }

    fn reset_to(&self, bytes: &[u8]) {
        for entry in fs::read_dir(self.launch.folder()).unwrap() {
            fs::remove_file(entry.unwrap().path()).unwrap();
        }
        fs::write(self.launch.folder().join("lifejar.db"), bytes).unwrap();
    }

    /// `$attic` and `$main` stand for the jars' ids. Returns the server, and what the check said before it started.
    async fn spoil(&self, sql: &str) -> (Server, String) {
        self.reset_to(&self.sound);
        let id = |jar| format!("(SELECT CAST(bytes AS TEXT) ->> 'id' FROM documents WHERE key = 'jar.{jar}')");
        self.database().execute_batch(&sql.replace("$attic", &id("attic")).replace("$main", &id("main"))).unwrap();
        let (is_sound, said) = self.launch.check("").await;
        assert!(!is_sound, "{sql}: {said}");
        (self.launch.start("").await, said)
    }

    /// Whether the jar is served. If so it must be whole.
    async fn serves(&self, server: &Server, jar: &str) -> bool {
        let reply = server.get(&format!("/api/jars/{jar}")).await;
        if reply.status != 200 {
            assert!(reply.expect(503)["message"].as_str().unwrap().contains("damaged"), "{}", reply.text());
            return false;
        }
        assert_eq!(server.cells(jar, None).await.unwrap(), self.cells);
        true
    }
}

#[tokio::test]
async fn a_jar_that_cannot_be_rebuilt_is_refused_by_name_spares_the_others_and_can_be_deleted() {
    let folder = Folder::new().await;
    let last = "(SELECT max(position) FROM batches WHERE jar = $attic)";
    let newest = "rowid = (SELECT max(rowid) FROM checkpoints WHERE jar = $attic)";
    let retitled = "CAST(replace(CAST(bytes AS TEXT), 'The attic', 'The Attic') AS BLOB)";
    for (jar, sql) in [
        ("attic", format!("DELETE FROM batches WHERE jar = $attic AND position = {last}")),
        ("attic", format!("UPDATE batches SET jar = 1 WHERE jar = $attic AND position = {last} - 1")),
        ("attic", format!("UPDATE batches SET bytes = substr(bytes, 2) WHERE jar = $attic AND position = {last}")),
        ("attic", format!("UPDATE checkpoints SET position = {last} WHERE {newest}")),
        ("attic", format!("UPDATE checkpoints SET position = {last} + 64 WHERE {newest}")),
        ("attic", format!("UPDATE documents SET bytes = {retitled} WHERE key = 'jar.attic'")),
        ("main", "UPDATE checkpoints SET image = zeroblob(length(image)) WHERE jar = $main".into()),
        ("main", "DELETE FROM documents WHERE key = 'jar.main'".into()),
    ] {
        let (server, said) = folder.spoil(&sql).await;
        let other = if jar == "main" { "attic" } else { "main" };
        assert!(said.contains(jar) && !said.contains(other), "{sql}: {said}");
        assert!(!folder.serves(&server, jar).await && folder.serves(&server, other).await, "{sql}");
        server.order(other, json!({"type": "step"})).await;
        assert_eq!(server.get("/readyz").await.status, 200);
        server.until_logged("damaged").await;

        assert_ne!(server.call(&format!("DELETE /api/jars/{jar}"), None, Value::Null).await.status, 204);
        server.call(&format!("DELETE /api/jars/{jar}"), Some(KEY), Value::Null).await.expect(204);
        if jar == "main" {
            server.stop().await;
            folder.launch.start("").await.describe("main").await;
        } else {
            server.create(json!({"name": jar})).await;
        }
    }
}

#[tokio::test]
async fn a_checkpoint_a_listing_and_an_index_are_rebuilt_and_old_damage_costs_only_old_moments() {
    let folder = Folder::new().await;
    let (server, said) =
        folder.spoil("UPDATE checkpoints SET image = x'0102' WHERE jar = $attic AND position > 0").await;
    assert!(said.contains("jar attic: the checkpoint at seq") && !said.contains("its present"), "{said}");
    assert!(folder.serves(&server, "attic").await);
    assert_eq!(server.cells("attic", Some((9, 0))).await.unwrap().len(), 5);
    assert!(server.metric("lifejar_damaged_reads_total").await > 0.0);
    server.kill().await;

    let (server, said) = folder.spoil("UPDATE documents SET bytes = x'7b7b' WHERE key = 'card.attic'").await;
    assert!(said.contains("document card.attic"), "{said}");
    let listed = server.get("/api/jars").await.expect(200);
    assert_eq!(listed["jars"].as_array().unwrap().iter().find(|jar| jar["name"] == "attic").unwrap()["population"], 6);
    assert!(folder.launch.check("").await.0);
    server.kill().await;

    // The index is made with no entries, and then taken for a whole one.
    let (server, said) = folder
        .spoil(
            "DROP INDEX marks; CREATE INDEX marks ON checkpoints (jar, position, seq, generation, time, population, bytes)
             WHERE position > 99999; PRAGMA writable_schema = ON;
             UPDATE sqlite_schema SET sql = substr(sql, 1, instr(sql, ')')) WHERE name = 'marks'",
        )
        .await;
    assert!(said.contains("database: ") && said.contains("index marks"), "{said}");
    assert!(folder.serves(&server, "attic").await && folder.launch.check("").await.0);
    server.until_logged("the indexes were rebuilt").await;
    server.kill().await;

    let (server, said) = folder.spoil("UPDATE batches SET bytes = x'00' WHERE jar = $attic AND position = 2").await;
    assert!(said.contains("jar attic: the log after seq 0") && !said.contains("its present"), "{said}");
    assert!(folder.serves(&server, "attic").await);
    server.get("/api/jars/attic/moment?seq=2&generation=0").await.expect(503);
}

#[tokio::test]
async fn a_history_whose_document_is_lost_is_told_of_and_never_erased() {
    let folder = Folder::new().await;
    // The mark of its making has stayed too.
    let (server, _) = folder
        .spoil(
            "INSERT INTO documents (key, bytes) VALUES (format('pending.%016x', $attic),
                 CAST(json_object('id', $attic, 'name', 'attic', 'since', 0) AS BLOB));
             UPDATE documents SET key = 'jar.attyc' WHERE key = 'jar.attic'",
        )
        .await;
    server.until_logged("a history is stored that no jar owns").await;
    assert!(folder.launch.check("").await.1.contains("no jar owns it"));
    server.stop().await;
    folder.database().execute_batch("UPDATE documents SET key = 'jar.attic' WHERE key = 'jar.attyc'").unwrap();
    assert!(folder.serves(&folder.launch.start("").await, "attic").await);
}

#[tokio::test]
async fn a_flipped_bit_in_the_log_of_a_crash_does_not_roll_the_jars_back() {
    let launch = Launch::unlimited();
    let server = launch.start("--paused").await;
    let mut last = Value::Null;
    for x in 0..20 {
        last = server.order("main", json!({"type": "toggle", "x": x, "y": 0})).await;
    }
    server.kill().await;
    let path = launch.folder().join("lifejar.db-wal");
    let sound = fs::read(&path).unwrap();
    for place in [9, sound.len() / 2] {
        let mut flipped = sound.clone();
        flipped[place] ^= 16;
        fs::write(&path, &flipped).unwrap();
        for said in [launch.refusal("").await, launch.check("").await.1] {
            assert!(said.contains("lifejar.db-wal is damaged"), "{said}");
        }
        assert!(fs::read(&path).unwrap() == flipped);
    }
    fs::write(&path, &sound).unwrap();
    assert!(launch.start("").await.cells("main", Some(moment(&last))).await.is_some());
}
