//! What a bystander gets while one address does its worst within the default limits.
//!
//! `cargo bench -p lifejar-tests --bench fairness`, with `-- together` to leave out each abuse alone. It needs
//! Linux and 4,000 open files.
#![allow(clippy::expect_used, clippy::panic, clippy::unwrap_used)]

use std::time::{Duration, Instant};

use futures_util::future::join_all;
use lifejar_tests::usage::{peak_kib, percentile};
use lifejar_tests::{GLIDER, Hog, Launch, Server, Viewer};
use serde_json::json;

const WATCHED_FOR: Duration = Duration::from_secs(8);

const ABUSES: [&str; 10] = [
    "1,200 idle views",
    "100 unread JSON views of running jars",
    "70 unread downloads",
    "unfinished uploads and messages",
    "40 vast stamps and 20 vast conversions",
    "40 reads of a 16,384² past",
    "steps of a 1×16,384 jar, timelines and identifications",
    "2,000 timed stamps",
    "30 planes that explode, and cells scattered over another",
    "jumps that cannot finish, on a plane and in the bystander's jar",
];

#[tokio::main]
async fn main() {
    rlimit::increase_nofile_limit(u64::MAX).unwrap();
    println!(
        "| Beside | Visits | A visit, p50 ms | Slowest | Against alone | Server's peak MiB |\n|---|---|---|---|---|---|"
    );
    let alone = measure("nobody", &[], None).await;
    let wants_each = std::env::args().all(|argument| argument != "together");
    for (number, name) in ABUSES.iter().enumerate().filter(|_| wants_each) {
        measure(name, &[number], Some(alone)).await;
    }
    measure("all of these at once", &Vec::from_iter(0..ABUSES.len()), Some(alone)).await;
    class().await;
}

/// Returns the median time of a visit.
async fn measure(name: &str, abuses: &[usize], alone: Option<f64>) -> f64 {
    let server = Launch::limited().start(Hog::FLAGS).await;
    let hog = Hog::new(&server);
    let past = if abuses.contains(&5) { hog.shrunken_jar("once", 16_384).await } else { String::new() };
    for n in 0..8 {
        hog.make_jar(&format!("noise{n}"), json!({"rule": "B1357/S1357", "rate": 60}), 0.5).await;
    }
    hog.make_jar("sparse", json!({}), 0.001).await;
    hog.make_jar("full", json!({}), 1.0).await;
    hog.make_jar("thin", json!({"width": 1, "height": 16_384, "rule": "B1357/S02468"}), 0.5).await;

    for (name, rule) in (0..30)
        .map(|n| (format!("boom{n}"), "B2/S"))
        .chain([("scattered".into(), "B3/S23"), ("chaos".into(), "B34/S34")])
    {
        hog.make_plane(&name, rule).await;
    }

    let is_over = std::cell::Cell::new(false);
    let abusing = async {
        join_all(abuses.iter().map(|&number| abuse(number, &hog, &server, &past))).await;
        tokio::time::sleep(WATCHED_FOR).await;
        is_over.set(true);
    };
    let visiting = async {
        let mut times = Vec::new();
        while !is_over.get() {
            let began = Instant::now();
            visit(&server).await;
            times.push(began.elapsed().as_secs_f64() * 1000.0);
            tokio::time::sleep(Duration::from_millis(100)).await;
        }
        times
    };
    let ((), mut times) = tokio::join!(abusing, visiting);
    let (median, slowest) = (percentile(&mut times, 0.5), percentile(&mut times, 1.0));
    let ratio = alone.map_or(String::new(), |alone| format!("{:.1}×", median / alone));
    let peak = peak_kib(server.pid()) / 1024.0;
    println!("| {name} | {} | {median:.0} | {slowest:.0} | {ratio} | {peak:.0} |", times.len());
    median
}

/// Joins, draws and exports.
async fn visit(server: &Server) {
    server.join("").await.tell(json!({"type": "stamp", "pattern": GLIDER, "x": 5, "y": 5})).await;
    assert_eq!(server.get("/api/jars/main/pattern").await.status, 200);
}

/// One of [`ABUSES`].
async fn abuse(number: usize, hog: &Hog<'_>, server: &Server, past: &str) {
    let repeat = async |times, request: &str, body: &str| {
        for _ in 0..times {
            hog.leave_waiting(request, body).await;
        }
    };
    match number {
        0 => drop(hog.leave_views_unread("sparse", 1200).await),
        1 => {
            for jar in (0..8).map(|n| format!("noise{n}")) {
                server.order_as_operator(&jar, json!({"type": "start"})).await;
                hog.leave_views_unread(&jar, 13).await;
            }
        }
        2 => repeat(70, "GET /api/jars/full/pattern?format=life106", "").await,
        3 => {
            join_all((0..6).map(|_| hog.leave_upload_unfinished(60 << 20))).await;
            join_all((0..300).map(|_| hog.leave_message_unfinished())).await;
        }
        4 => {
            hog.flood("main", 40, 1, json!({"type": "stamp", "pattern": Hog::chequerboard(14), "x": 0, "y": 0})).await;
            repeat(20, "POST /api/convert", &Hog::chequerboard(14)).await;
        }
        5 => repeat(40, &format!("GET /api/jars/once/moment?{past}&view=0,0,128,128"), "").await,
        6 => {
            hog.flood("thin", 20, 5, json!({"type": "step", "count": 10_000})).await;
            repeat(100, "GET /api/jars/main/timeline?limit=1000", "").await;
            repeat(20, "POST /api/identify", "o3b3o$3o2bo$bo!").await;
        }
        7 => {
            server.order_as_operator("main", json!({"type": "start"})).await;
            hog.flood("main", 40, 50, json!({"type": "stamp", "pattern": GLIDER, "x": 9, "y": 9, "at": 40})).await;
        }
        8 => {
            for jar in (0..30).map(|n| format!("boom{n}")) {
                hog.flood(&jar, 1, 1, json!({"type": "start"})).await;
            }
            for (row, alive) in (0..20).flat_map(|row| [(row, true), (row, false)]) {
                let cells: Vec<_> = (0..8000).map(|n| (n * 1000, row * 1000)).collect();
                hog.flood("scattered", 1, 1, json!({"type": "set", "cells": cells, "alive": alive})).await;
            }
        }
        _ => {
            server.order_as_operator("main", json!({"type": "configure", "rule": "B357/S0246"})).await;
            for jar in ["chaos", "main"] {
                hog.flood(jar, 10, 5, json!({"type": "jump", "generation": 1_u64 << 40})).await;
            }
        }
    }
}

/// 200 pupils at one address all join, draw and export at the same moment.
async fn class() {
    let server = Launch::limited().start("--width 256 --height 256").await;
    let pupil = async |n: u32| -> (f64, Viewer) {
        let began = Instant::now();
        let mut viewer = server.join("protocol=2&frames=predicted&feeds=presence,hands,log,vitals,tally").await;
        viewer.tell(json!({"type": "stamp", "pattern": GLIDER, "x": n, "y": n})).await;
        assert_eq!(server.get("/api/jars/main/pattern").await.status, 200);
        (began.elapsed().as_secs_f64() * 1000.0, viewer)
    };
    let (mut times, _still_there): (Vec<_>, Vec<_>) = join_all((0..200).map(pupil)).await.into_iter().unzip();
    let (median, slowest) = (percentile(&mut times, 0.5), percentile(&mut times, 1.0));
    println!(
        "| 199 classmates at the same address | 200 | {median:.0} | {slowest:.0} | | {:.0} |",
        peak_kib(server.pid()) / 1024.0
    );
}
