//! The ways in which a node proves itself to NATS.

use std::fs;
use std::process::Command;

use base64::prelude::{BASE64_URL_SAFE_NO_PAD, Engine};
use lifejar_tests::{Launch, Nats, eventually};
use nkeys::KeyPair;
use serde_json::{Value, json};

async fn assert_stores(launch: &Launch, flags: &str) {
    launch.start(flags).await.join("").await.tell(json!({"type": "clear"})).await;
}

/// A certificate for 127.0.0.1 that is its own authority, and its key.
fn certify(launch: &Launch) -> [String; 2] {
    let [certificate, key] = ["cert.pem", "key.pem"].map(|name| launch.folder().join(name).display().to_string());
    let request = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=nats -days 2 \
                   -addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=CA:FALSE";
    let made =
        Command::new("openssl").args(request.split_whitespace()).args(["-out", &certificate, "-keyout", &key]).output();
    assert!(made.unwrap().status.success());
    [certificate, key]
}

#[tokio::test]
#[ignore = "needs nats-server and openssl"]
async fn over_tls_a_node_that_was_given_an_address_fails_over_to_a_discovered_broker() {
    let launch = Launch::unlimited();
    let [certificate, key] = certify(&launch);
    let mut trio = Nats::trio(&format!("--tls --tlscert {certificate} --tlskey {key}")).await;
    let _node = launch.start(&format!("--nats {} --nats-ca {certificate} --nats-replicas 3", trio[0].url())).await;
    trio[0].kill().await;
    let has_client = async |nats: &Nats| nats.report("connz").await.is_some_and(|report| report["total"] == 1);
    eventually("it to move", async || (has_client(&trio[1]).await || has_client(&trio[2]).await).then_some(())).await;
}

#[tokio::test]
#[ignore = "needs nats-server and openssl"]
async fn a_password_and_tls_are_flags() {
    let launch = Launch::unlimited();
    let [certificate, key] = certify(&launch);
    let nats = Nats::start(&format!(
        "--user jar --pass hunter@2 --tlsverify --tlscacert {certificate} --tlscert {certificate} --tlskey {key}"
    ))
    .await;
    let tls = format!("--nats-ca {certificate} --nats-cert {certificate} --nats-cert-key {key}");

    let with_password = |password: &str| nats.url().replace("//", &format!("//jar:{password}@"));
    let said = launch.refusal(&format!("--nats {} {tls}", with_password("hunter3"))).await;
    assert!(said.contains("authorization") && !said.contains("hunter3"), "{said}");
    assert!(
        launch.refusal(&format!("--nats {}", with_password("hunter%402"))).await.contains("cannot connect to NATS")
    );
    for flags in [
        format!("--nats {} --nats-user jar --nats-password hunter@2", nats.url()),
        format!("--nats {}", with_password("hunter%402")),
    ] {
        assert_stores(&launch, &format!("{flags} {tls}")).await;
    }
}

#[tokio::test]
#[ignore = "needs nats-server"]
async fn a_token_is_a_flag_or_part_of_the_url() {
    let (launch, nats) = (Launch::unlimited(), Nats::start("--auth open/sesame").await);
    let said = launch.refusal(&format!("--nats {} --nats-token open/barley", nats.url())).await;
    assert!(said.contains("authorization") && !said.contains("barley"), "{said}");
    assert_stores(&launch, &format!("--nats {} --nats-token open/sesame", nats.url())).await;
    assert_stores(&launch, &format!("--nats {}", nats.url().replace("//", "//open%2Fsesame@"))).await;
}

/// A NATS JWT, as the `nsc` tool would issue it.
fn vouch(issuer: &KeyPair, subject: &KeyPair, mut claims: Value) -> String {
    claims["version"] = 2.into();
    let header = json!({"typ": "JWT", "alg": "ed25519-nkey"});
    let body = json!({"iss": issuer.public_key(), "sub": subject.public_key(), "nats": claims});
    let text = [header, body].map(|part| BASE64_URL_SAFE_NO_PAD.encode(part.to_string())).join(".");
    format!("{text}.{}", BASE64_URL_SAFE_NO_PAD.encode(issuer.sign(text.as_bytes()).unwrap()))
}

#[tokio::test]
#[ignore = "needs nats-server"]
async fn a_credentials_file_opens_an_account() {
    let launch = Launch::unlimited();
    let write = |name: &str, text: String| {
        fs::write(launch.folder().join(name), text).unwrap();
        launch.folder().join(name).display().to_string()
    };
    let (operator, system, account) = (KeyPair::new_operator(), KeyPair::new_account(), KeyPair::new_account());
    let limits = json!({"subs": -1, "data": -1, "payload": -1, "conn": -1, "disk_storage": -1, "mem_storage": -1});
    let configuration = json!({
        "operator": write("operator.jwt", vouch(&operator, &operator, json!({"type": "operator"}))),
        "system_account": system.public_key(),
        "resolver": "MEMORY",
        "resolver_preload": {
            system.public_key(): vouch(&operator, &system, json!({"type": "account"})),
            account.public_key(): vouch(&operator, &account, json!({"type": "account", "limits": limits})),
        },
    });
    let nats = Nats::start(&format!("-c {}", write("nats.conf", format!("{configuration:#}\n")))).await;
    let issued_by = |issuer: &KeyPair| {
        let user = KeyPair::new_user();
        let token = vouch(issuer, &user, json!({"type": "user", "subs": -1, "data": -1, "payload": -1}));
        let block = |what: &str, text: String| format!("-----BEGIN {what}-----\n{text}\n------END {what}------\n");
        let file = block("NATS USER JWT", token) + &block("USER NKEY SEED", user.seed().unwrap());
        format!("--nats {} --nats-creds {}", nats.url(), write("user.creds", file))
    };

    let said = launch.refusal(&format!("--nats {} --nats-creds missing.creds", nats.url())).await;
    assert!(said.contains("cannot read missing.creds"), "{said}");
    let said = launch.refusal(&issued_by(&KeyPair::new_account())).await;
    assert!(said.contains("authorization"), "{said}");
    assert_stores(&launch, &issued_by(&account)).await;
}
