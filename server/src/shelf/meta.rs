//! What is stored about a jar beside its journal. The names in the JSON are part of the stored format.

use lifejar_engine::{Edge, Rule, Shape};
use lifejar_protocol::{Policy, Refusal, Status};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use utoipa::ToSchema;

use crate::guard::KeyHash;
use crate::jar::{Jar, stepped_cells};
use crate::room::feeds::Sanctions;
use crate::store::{JarId, Stored};
use crate::task::Summary;
use crate::why::Why;

pub const MAIN: &str = "main";
pub const LONGEST_TITLE: usize = 80;

/// A jar's identity, and what its keeper has decided about it.
#[derive(Clone, Serialize, Deserialize)]
pub struct JarMeta {
    pub id: JarId,
    pub title: Option<String>,
    pub listed: bool,
    pub key: Option<KeyHash>,
    /// Made by the operator or the holder of an API key, so its keeper is of their tier.
    pub member: bool,
    /// For `main`: the start-up flags as they were last given.
    pub flags: Map<String, Value>,
    #[serde(default, skip_serializing_if = "Sanctions::is_empty")]
    pub sanctions: Sanctions,
}

impl Stored for JarMeta {
    const KIND: &str = "jar";
}

impl JarMeta {
    pub fn new(member: bool) -> JarMeta {
        let id = rand::random_range(1..1 << 63);
        JarMeta { id, title: None, listed: true, key: None, member, flags: Map::new(), sanctions: Sanctions::default() }
    }
}

/// How a jar was last seen, so that it can be listed without being woken.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Listing {
    #[serde(rename = "glimpse")]
    pub stats: ListingStats,
    pub last_used: u64,
    /// Until then, some node of a cluster is taken to have it awake.
    pub awake_until: u64,
}

impl Listing {
    /// Of a jar that is asleep.
    pub(super) fn new(jar: &mut Jar, last_used: u64) -> Listing {
        let stats = ListingStats::new(&Summary::new(jar, None), 0);
        Listing { stats, last_used, awake_until: 0 }
    }
}

impl Stored for Listing {
    const KIND: &str = "card";
}

#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[schema(as = Glimpse)]
pub struct ListingStats {
    pub running: bool,
    pub width: u32,
    pub height: u32,
    #[schema(value_type = String, example = "B3/S23")]
    pub rule: Rule,
    pub policy: Policy,
    pub generation: u64,
    pub population: u64,
    pub viewers: u64,
    /// For a plane: the cells of the tiles that hold life.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub area: Option<u64>,
}

impl ListingStats {
    pub fn new(summary: &Summary, viewers: u64) -> ListingStats {
        let Status { running, width, height, rule, policy, .. } = *summary.status;
        let Summary { moment, population, .. } = *summary;
        let area = summary.status.shape().is_plane().then_some(summary.area);
        ListingStats { running, width, height, rule, policy, generation: moment.generation, population, viewers, area }
    }

    /// The cells that limits go by.
    pub fn area(&self) -> u64 {
        self.area.unwrap_or(u64::from(self.width) * u64::from(self.height))
    }

    pub fn stepped_cells(&self) -> u64 {
        let edge = if self.area.is_some() { Edge::Plane } else { Edge::Torus };
        stepped_cells(Shape { width: self.width, height: self.height, edge, rule: self.rule }, self.area())
    }
}

pub fn check_name(name: &str) -> Result<(), Refusal> {
    let allowed = |byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-');
    if (1..=40).contains(&name.len()) && name.bytes().all(allowed) {
        return Ok(());
    }
    Err(Why::BadJarName.into())
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::*;
    use crate::room::feeds::Sanction;
    use crate::store::sqlite::SqliteStore;
    use crate::store::{Expect, SharedStore};

    /// The API shows some of these types too, and must not rename what is stored.
    #[tokio::test]
    async fn what_format_2_has_added_to_the_documents_is_still_read() {
        let meta = r#"{"crc":"a7aa31f5","id":7,"title":null,"listed":true,"key":null,"member":false,
            "flags":{},"sanctions":[{"id":"000000000000002a","name":"Bo","sanction":"mute","until":9}]}"#;
        let listing = r#"{"crc":"9bdef9f0","glimpse":{"running":false,"width":2000000000,"height":2000000000,
            "rule":"345/2/4","policy":"draw","generation":1,"population":2,"viewers":0,
            "area":2048},"last_used":3,"awake_until":0}"#;
        let store: SharedStore = Arc::new(SqliteStore::in_memory().unwrap());
        for (key, text) in [("jar.attic", meta), ("card.attic", listing)] {
            store.put_document(key, Expect::Absent, text.replace(['\n', ' '], "").into()).await.unwrap();
        }
        let meta = store.get::<JarMeta>("attic").await.unwrap().unwrap().value;
        assert_eq!([8, 9].map(|now| meta.sanctions.of(42, now)), [Some(Sanction::Mute), None]);
        assert_eq!(store.get::<Listing>("attic").await.unwrap().unwrap().value.stats.area(), 2048);
    }
}
