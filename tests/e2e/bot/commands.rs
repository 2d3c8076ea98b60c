use std::fs;
use std::net::TcpListener;

use lifejar_tests::{GLIDER, KEY, Server, eventually, glider_at, gzip, pick, program};
use serde_json::json;
use tokio::process::Command;

use super::{bot, complaint, finish, printed, run};

#[tokio::test]
async fn each_command_does_what_it_says() {
    let server = Server::start("--width 5 --height 3 --paused").await;
    for (words, seq) in ["clear", "toggle 1 1", "toggle 2 1", "toggle 3 1", "step 2"].into_iter().zip(1..) {
        assert_eq!(run(&server, words).await["seq"], seq);
    }
    let dump = async |format| printed(&mut bot(&server.url(), &format!("dump --to {format}"))).await;
    assert!(dump("rle").await.contains("x = 5, y = 3, rule = B3/S23:T5,3"));
    assert_eq!(
        run(&server, "dump --to json").await,
        server.get("/api/jars/main/pattern?format=json").await.expect(200)
    );

    assert_eq!(run(&server, "reseed --size 1 --ratio 1 --seed 7").await["seed"], 7);
    assert!(dump("cells").await.ends_with(".....\n..O..\n.....\n"));
    assert!(dump("life106").await.ends_with("\n2 1\n"));
    server.order("main", json!({"type": "configure", "rate": 0.1})).await;
    for (words, running) in [("start", true), ("stop", false)] {
        run(&server, words).await;
        assert_eq!(server.describe("main").await["running"], running);
    }
}

#[tokio::test]
async fn a_patch_replaces_a_rectangle_and_an_edit_can_be_timed() {
    let server = Server::start("--width 9 --height 9 --paused").await;
    run(&server, "reseed --ratio 1").await;
    assert!(run(&server, "patch 0 0 9 9 glider --at 0").await["undo"].is_object());
    assert_eq!(server.cells("main", None).await, Some(glider_at(0, 0)));
    assert!(complaint(&mut bot(&server.url(), "stop --at 1")).await.contains("too_late"));
    run(&server, "patch 0 1 9 8").await;
    assert_eq!(server.cells("main", None).await, Some([(1, 0)].into()));
}

#[tokio::test]
async fn a_pattern_is_a_file_a_pipe_or_a_name() {
    let server = Server::start("--width 40 --height 40 --rule B36/S23 --paused").await;
    let (file, zipped) = (server.launch.folder().join("g.rle"), server.launch.folder().join("g.gz"));
    fs::write(&file, GLIDER).unwrap();
    fs::write(&zipped, gzip(format!("${GLIDER}").as_bytes())).unwrap();

    run(&server, "clear").await;
    run(&server, &format!("stamp {} 0 0", file.display())).await;
    assert!(run(&server, &format!("stamp {} 10 0", zipped.display())).await["warning"].is_null());
    let mut piped = bot(&server.url(), "stamp - 20 0");
    printed(piped.stdin(fs::File::open(&file).unwrap())).await;
    assert_eq!(server.cells("main", None).await.unwrap(), &(&glider_at(0, 0) | &glider_at(10, 1)) | &glider_at(20, 0));

    let named = finish(&mut bot(&server.url(), "stamp block 30 30")).await;
    assert!(named.status.success() && String::from_utf8_lossy(&named.stderr).contains("warning"), "{named:?}");
    run(&server, "load pulsar").await;
    assert_eq!(server.cells("main", None).await.unwrap().len(), 48);
}

#[tokio::test]
async fn a_jar_too_large_for_a_message_is_dumped_and_loaded_whole() {
    let large = Server::start("--width 4200 --height 700 --edge dead --rule B36/S23 --paused").await;
    let (small, file) = (Server::start("--paused").await, large.launch.folder().join("jar.rle"));
    let rle = printed(&mut bot(&large.url(), "dump")).await;
    assert!(rle.len() > 1 << 20);
    fs::write(&file, &rle).unwrap();
    run(&small, &format!("--key {KEY} load {}", file.display())).await;
    assert!(printed(&mut bot(&small.url(), "dump")).await == rle);
    assert!(complaint(&mut bot(&small.url(), &format!("stamp {} 0 0", file.display()))).await.contains("too_large"));
}

#[tokio::test]
async fn a_plane_is_dumped_from_its_origin_and_loads_back_in_place() {
    let server = Server::start("--edge plane --pattern blinker --paused").await;
    let dump = |format| bot(&server.url(), &format!("dump --to {format}"));
    assert_eq!(printed(&mut dump("json")).await, "[[1,1,1]]\n");
    run(&server, "toggle 1000900000 1000900000").await;
    assert!(complaint(&mut dump("cells")).await.contains("ask for rle"));

    let file = server.launch.folder().join("plane.rle");
    fs::write(&file, printed(&mut dump("rle")).await).unwrap();
    run(&server, "clear").await;
    run(&server, &format!("load {}", file.display())).await;
    assert!(printed(&mut dump("life106")).await.ends_with("\n-1 0\n0 0\n1 0\n900000 900000\n"));
}

#[tokio::test]
async fn a_failure_names_its_cause() {
    let server = Server::start("--width 8 --height 8 --paused --policy draw").await;
    for (words, cause) in [
        ("toggle -1 0", "out_of_bounds"),
        ("clear", "forbidden"),
        ("load glider", "forbidden"),
        ("--key wrong clear", "forbidden"),
        ("--jar attic start", "not_found"),
        ("--jar attic dump", "not_found"),
        ("stamp nothing.rle 0 0", "neither a file nor a name"),
        ("reseed --ratio NaN", "expected a number"),
        ("watch --view 9,9,9,9", "outside"),
        ("--frames zipped watch", "json, packed, predicted"),
    ] {
        let said = complaint(&mut bot(&server.url(), words)).await;
        assert!(said.contains(cause), "{words}: {said}");
    }
    assert!(complaint(&mut bot(&server.url(), &format!("--key {KEY} load pulsar"))).await.contains("13×13"));
    assert_eq!(run(&server, &format!("--key {KEY} load pulsar --grow")).await["seq"], 1, "refusals take no seq");

    let url = server.url();
    server.kill().await;
    for words in ["start", "dump", "watch", "garden", "swarm"] {
        assert!(complaint(&mut bot(&url, words)).await.contains("cannot"), "{words}");
    }
}

async fn assert_example_stamps_a_glider(example: &mut Command) {
    let server = Server::start("--paused").await;
    run(&server, "clear").await;
    run(&server, "toggle 0 0").await;
    assert_eq!(printed(example.arg(server.url()).env("no_proxy", "*")).await, "6 alive\n");
    assert!(server.cells("main", None).await.unwrap().is_superset(&glider_at(4, 4)));
}

const EXAMPLES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../bot/examples");

#[tokio::test]
async fn the_rust_example_works() {
    assert_example_stamps_a_glider(&mut Command::new(program("examples/glider"))).await;
}

#[tokio::test]
#[ignore = "needs node"]
async fn the_javascript_example_works() {
    let words = ["--experimental-websocket", "glider.mjs"];
    assert_example_stamps_a_glider(Command::new("node").args(words).current_dir(EXAMPLES)).await;
}

#[tokio::test]
#[ignore = "needs nginx and openssl"]
async fn it_speaks_tls_to_a_server_that_it_can_trust() {
    let server = Server::start("--width 3 --height 1 --paused").await;
    let (folder, upstream) = (server.launch.folder(), &server.address);
    let request = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout tls.key -out tls.pem \
        -subj /CN=test -addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=critical,CA:FALSE";
    printed(Command::new("openssl").args(request.split_whitespace()).current_dir(folder)).await;
    let address = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap();
    let temporary =
        ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"].map(|kind| format!("{kind}_temp_path .;")).concat();
    let config = format!(
        "daemon off; master_process off; pid nginx.pid; events {{}} http {{ access_log off; {temporary} server {{
            listen {address} ssl; ssl_certificate tls.pem; ssl_certificate_key tls.key;
            location /life/ {{ proxy_pass http://{upstream}/; proxy_http_version 1.1;
                proxy_set_header Upgrade $http_upgrade; proxy_set_header Connection upgrade; }} }} }}"
    );
    fs::write(folder.join("nginx.conf"), config).unwrap();
    let mut nginx = Command::new("nginx");
    let _nginx = nginx.args(["-e", "stderr", "-c", "nginx.conf", "-p"]).arg(folder).kill_on_drop(true).spawn().unwrap();
    eventually("nginx", async || tokio::net::TcpStream::connect(address).await.ok()).await;

    let url = format!("wss://{address}/life");
    let trusting = async |words| printed(bot(&url, words).env("SSL_CERT_FILE", folder.join("tls.pem"))).await;
    trusting("clear").await;
    trusting("toggle 1 0").await;
    assert_eq!(trusting("dump --to json").await, "[[0,1,0]]\n");
    for words in ["clear", "dump"] {
        assert!(complaint(&mut bot(&url, words)).await.contains("certificate"), "{words}");
    }
}

#[tokio::test]
async fn a_pasted_address_brings_its_jar_and_its_key() {
    let server = Server::start("--paused").await;
    let key = server.create(json!({"name": "attic", "policy": "watch"})).await;
    let socket = format!("{}/ws?protocol=1&jar=attic", server.url());
    assert!(complaint(&mut bot(&socket, "clear")).await.contains("forbidden"));
    let link = format!("http://{}/j/attic#key={key}", server.address);
    printed(&mut bot(&link, "toggle 1 1")).await;
    printed(&mut bot(&link, "--name Çağla load glider")).await;
    assert_eq!(server.get("/api/jars/attic/timeline").await.expect(200)["events"][1]["actor"], "Çağla");
    assert_eq!(server.describe("main").await["seq"], 0);
    assert!(complaint(&mut bot(&format!("wss://{}", server.address), "stop")).await.contains("try ws://"));
}

#[tokio::test]
async fn it_makes_sets_up_describes_and_counts_a_jar() {
    let server = Server::start("--paused").await;
    let created = run(&server, "create attic --title Attic --unlisted --width 40 --height 30 --policy watch").await;
    let link = created["link"].as_str().unwrap();
    assert_eq!(link, format!("http://{}/j/attic#key={}", server.address, created["key"].as_str().unwrap()));
    for words in ["configure --rate 2.5 --on-stale sow", "stamp block 1 1", "stamp block 9 1", "stamp glider 9 9"] {
        printed(&mut bot(link, words)).await;
    }
    let status = run(&server, "--jar attic status").await;
    let fields = ["title", "listed", "width", "policy", "rate", "on_stale", "population"];
    assert_eq!(pick(&status, &fields), json!(["Attic", false, 40, "watch", 2.5, "sow", 13]));

    run(&server, "create copy --from attic").await;
    let table = printed(&mut bot(&server.url(), "--jar copy census")).await;
    assert_eq!(table.split_whitespace().collect::<Vec<_>>(), ["2", "xs4_33", "block", "1", "xq4_153", "glider"]);
    assert_eq!(run(&server, "--jar copy census --json").await["census"], json!({"xs4_33": 2, "xq4_153": 1}));

    for (words, cause) in [
        ("create attic", "already is a jar"),
        ("--jar attic configure --rate 5", "only watch"),
        ("configure", "--rate"),
        ("configure --policy shut", "`draw`"),
        ("--jar cellar status", "no jar called cellar"),
    ] {
        assert!(complaint(&mut bot(&server.url(), words)).await.contains(cause), "{words}");
    }
}
