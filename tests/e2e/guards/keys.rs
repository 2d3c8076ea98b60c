//! The operator's key, the keys of jars, API keys, and the tiers that they give.

use std::fs;

use lifejar_tests::{KEY, Launch, Server, command};
use serde_json::{Value, json};

fn auth(key: &str) -> Value {
    json!({"type": "auth", "key": key})
}

/// Returns the key's id, and the key.
async fn issue(server: &Server) -> (String, String) {
    let issued = server.call("POST /api/keys", Some(KEY), json!({"label": "a school"})).await.expect(201);
    (issued["id"].as_str().unwrap().into(), issued["key"].as_str().unwrap().into())
}

#[tokio::test]
async fn a_jars_key_keeps_that_jar_alone_until_it_is_replaced() {
    let server = Launch::limited().start("--paused").await;
    let old = server.create(json!({"name": "attic", "policy": "watch"})).await;
    assert_eq!(server.join("").await.ask(auth(&old)).await["code"], "forbidden");
    server.call("POST /api/jars/main/commands", Some(&old), json!({"type": "stop"})).await.expect(403);

    let mut keeper = server.join("jar=attic").await;
    assert_eq!(keeper.ask(auth("guess")).await["code"], "forbidden");
    assert_eq!(
        keeper.ask(auth(&old)).await,
        json!({"type": "ack", "id": 2, "seq": 0, "generation": 0, "role": "keeper"})
    );
    keeper.tell(json!({"type": "clear"})).await;

    server.call("POST /api/jars/attic/key", None, Value::Null).await.expect(403);
    let new = server.call("POST /api/jars/attic/key", Some(&old), Value::Null).await.expect(200);
    assert_eq!(keeper.ask(json!({"type": "clear"})).await["code"], "forbidden");
    for key in [new["key"].as_str().unwrap(), KEY] {
        server.call("POST /api/jars/attic/commands", Some(key), json!({"type": "clear"})).await.expect(200);
    }
}

#[tokio::test]
async fn an_api_key_gives_full_size_until_it_is_revoked_and_keeps_no_jar() {
    let server = Launch::limited().start("--paused --policy draw").await;
    server.call("POST /api/keys", None, json!({"label": "me"})).await.expect(403);
    let (id, key) = issue(&server).await;
    let create = async |name: &str, side: u32, key| {
        server.call("POST /api/jars", key, json!({"name": name, "width": side, "height": side})).await
    };
    let small = create("small", 1024, None).await.expect(201);
    assert_eq!(create("large", 1025, None).await.expect(413)["code"], "too_large");
    create("large", 4096, Some(&key)).await.expect(201);
    server.call("POST /api/jars", None, json!({"name": "fork", "from": {"jar": "large"}})).await.expect(413);
    server.call("POST /api/jars/main/commands", Some(&key), json!({"type": "clear"})).await.expect(403);
    server.call("GET /api/keys", Some(&key), Value::Null).await.expect(403);

    let mut holder = server.join("jar=small").await;
    let widen = |width: u32| json!({"type": "configure", "width": width});
    holder.tell(auth(small["key"].as_str().unwrap())).await;
    assert_eq!(holder.ask(widen(2000)).await["code"], "too_large");
    holder.tell(auth(&key)).await;
    holder.tell(widen(2000)).await;

    let list = server.call("GET /api/keys", Some(KEY), Value::Null).await;
    assert!(list.expect(200)["keys"][0]["id"] == id && !list.text().contains(&key));
    for status in [204, 404] {
        server.call(&format!("DELETE /api/keys/{id}"), Some(KEY), Value::Null).await.expect(status);
    }
    assert_eq!(holder.ask(widen(3000)).await["code"], "too_large");
}

#[tokio::test]
async fn no_key_is_logged_or_stored_in_the_clear() {
    let launch = Launch::limited();
    let server = launch.spawn(launch.command("--paused").env("LIFEJAR_LOG", "trace")).await;
    let keys = [server.create(json!({"name": "attic"})).await, issue(&server).await.1, KEY.into()];
    for key in &keys {
        server.join("jar=attic").await.tell(auth(key)).await;
    }
    server.until_logged("made a jar").await;
    let files = fs::read_dir(launch.folder()).unwrap().map(|entry| fs::read(entry.unwrap().path()).unwrap());
    let written = server.log() + &String::from_utf8_lossy(&files.collect::<Vec<_>>().concat());
    assert!(written.contains("jar.attic") && keys.iter().all(|key| !written.contains(key)));
}

#[tokio::test]
async fn the_operators_key_is_made_once_kept_private_and_can_be_reset() {
    let launch = Launch::limited();
    let key = async |flags: &[&str]| {
        let output = command("lifejar").arg("key").args(flags).arg("--data").arg(launch.folder()).output().await;
        String::from_utf8(output.unwrap().stdout).unwrap().trim().to_owned()
    };
    let start = async || launch.spawn(launch.command("--paused").env_remove("LIFEJAR_KEY")).await;
    let fits =
        async |server: &Server, key: &str| server.call("GET /api/keys", Some(key), Value::Null).await.status == 200;

    let server = start().await;
    let first = key(&[]).await;
    assert!(fits(&server, &first).await && !server.log().contains(&first));
    #[cfg(unix)]
    {
        use std::os::unix::fs::MetadataExt;
        assert_eq!(fs::metadata(launch.folder().join("operator.key")).unwrap().mode() & 0o777, 0o600);
    }
    server.stop().await;

    let second = key(&["--reset"]).await;
    let server = start().await;
    assert!(fits(&server, &second).await && !fits(&server, &first).await);
}

#[tokio::test]
async fn the_key_command_says_when_no_server_can_know_its_key() {
    let launch = Launch::limited();
    let key = async |variable: &str| {
        let output = command("lifejar")
            .arg("key")
            .env("LIFEJAR_DATA", launch.folder())
            .env("LIFEJAR_KEY", variable)
            .output()
            .await
            .unwrap();
        [output.stdout, output.stderr].map(|said| String::from_utf8(said).unwrap())
    };
    assert_eq!(key("sesame").await, ["sesame\n", ""]);
    let [made, note] = key("").await;
    assert!(note.contains("this one is new"), "{note}");
    assert_eq!(key("").await, [made, String::new()]);
}
