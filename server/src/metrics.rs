//! What `/metrics` reports.

use std::sync::LazyLock;

use lifejar_protocol::Refusal;
use prometheus_client::encoding::text;
use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::Gauge;
use prometheus_client::metrics::histogram::{Histogram, exponential_buckets};
use prometheus_client::registry::{Metric, Registry};

pub static METRICS: LazyLock<Metrics> = LazyLock::new(Metrics::new);

type Labelled<M> = Family<[(&'static str, String); 1], M>;

pub struct Metrics {
    pub viewers: Gauge,
    pub channels: Gauge,
    pub jars: Gauge,
    pub jars_awake: Gauge,
    pub held_bytes: Gauge,
    pub generations: Counter,
    pub commands: Counter,
    pub sent_bytes: Counter,
    pub writes: Counter,
    pub relayed_bytes: Counter,
    pub failed_commits: Counter,
    pub damaged_reads: Counter,
    pub task_failures: Counter,
    pub overloaded_viewers: Counter,
    pub step_seconds: Histogram,
    pub frame_seconds: Histogram,
    pub encode_seconds: Histogram,
    pub commit_seconds: Histogram,
    resyncs: Labelled<Counter>,
    refusals: Labelled<Counter>,
    queue_depth: Labelled<Gauge>,
    registry: Registry,
}

impl Metrics {
    fn new() -> Metrics {
        fn add<M: Metric + Clone>(registry: &mut Registry, name: &str, help: &str, metric: M) -> M {
            registry.register(name, help, metric.clone());
            metric
        }
        let seconds = || Histogram::new(exponential_buckets(1e-5, 4.0, 10));
        let mut registry = Registry::with_prefix("lifejar");
        let r = &mut registry;
        let metrics = Metrics {
            viewers: add(r, "viewers", "Open WebSocket connections", Gauge::default()),
            channels: add(r, "channels", "Distinct views that are being encoded", Gauge::default()),
            jars: add(r, "jars", "Jars that exist", Gauge::default()),
            jars_awake: add(r, "jars_awake", "Jars that are awake on this node", Gauge::default()),
            held_bytes: add(r, "held_bytes", "Memory that is held for views, guests' jars and files", Gauge::default()),
            generations: add(r, "generations", "Generations run", Counter::default()),
            commands: add(r, "commands", "Commands applied", Counter::default()),
            sent_bytes: add(r, "sent_bytes", "Bytes written to WebSockets", Counter::default()),
            writes: add(r, "writes", "Writes to WebSockets", Counter::default()),
            relayed_bytes: add(r, "relayed_bytes", "Bytes of frames published for other nodes", Counter::default()),
            failed_commits: add(r, "failed_commits", "Batches that could not be stored", Counter::default()),
            damaged_reads: add(r, "damaged_reads", "Reads of a jar that met damage in the store", Counter::default()),
            task_failures: add(
                r,
                "task_failures",
                "Times that a jar's task had to be started again",
                Counter::default(),
            ),
            overloaded_viewers: add(
                r,
                "overloaded_viewers",
                "Viewers sent away for lack of memory",
                Counter::default(),
            ),
            step_seconds: add(r, "step_seconds", "Time to run one frame's generations", seconds()),
            frame_seconds: add(r, "frame_seconds", "Time that a jar spends handing out one frame", seconds()),
            encode_seconds: add(r, "encode_seconds", "Time to encode one frame for one view", seconds()),
            commit_seconds: add(r, "commit_seconds", "Time to make one batch durable", seconds()),
            resyncs: add(r, "resyncs", "Snapshots sent to mend a viewer or a mirror, by cause", Family::default()),
            refusals: add(r, "refusals", "Requests refused, by error code", Family::default()),
            queue_depth: add(r, "queue_depth", "Work that is waiting, by queue", Family::default()),
            registry,
        };
        // An alert on these needs a zero to start from.
        for cause in ["lagged", "mismatch"] {
            drop(metrics.resyncs.get_or_create(&[("cause", cause.into())]));
        }
        metrics
    }

    pub fn resync(&self, cause: &str) {
        self.resyncs.get_or_create(&[("cause", cause.into())]).inc();
    }

    pub fn refused(&self, refusal: &Refusal) {
        self.refusals.get_or_create(&[("code", refusal.code.to_string())]).inc();
    }

    pub fn set_queue_depth(&self, queue: &str, depth: usize) {
        self.queue_depth.get_or_create(&[("queue", queue.into())]).set(depth as i64);
    }

    pub fn render(&self) -> String {
        let mut out = String::new();
        // Writing to a string cannot fail.
        let _ = text::encode(&mut out, &self.registry);
        out
    }
}
