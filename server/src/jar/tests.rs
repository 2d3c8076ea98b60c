use lifejar_engine::PLANE_ORIGIN;
use lifejar_protocol::{Ack, ErrorCode, Policy, Settings};

use super::*;

const VISITOR: Sender =
    Sender { id: SenderId::Connection(1), name: None, colour: Colour::WILD, keeper: false, most_cells: 100 };
const BLOCK: [(i64, i64); 4] = [(1, 1), (2, 1), (1, 2), (2, 2)];

fn jar(width: u32, height: u32, edge: Edge) -> Jar {
    Jar::new(World::new(Shape { width, height, edge, rule: Rule::LIFE }).unwrap(), 0, Tuning::default())
}

fn ask(jar: &mut Jar, sender: Sender, order: Order) -> Result<Ack, Refusal> {
    jar.obey(order, sender, 0).map(|(_, ack)| ack)
}

fn tell(jar: &mut Jar, order: Order) -> Ack {
    ask(jar, Sender::SERVER, order).unwrap()
}

fn configure(change: impl FnOnce(&mut Settings)) -> Order {
    let mut settings = Settings::default();
    change(&mut settings);
    Order::Configure(settings)
}

fn pattern_file(rle: &'static str) -> ParsedFile {
    bytes::Bytes::from(rle).try_into().unwrap()
}

fn load(rle: &'static str, at: Option<(i64, i64)>, grow: bool) -> Order {
    Order::Load(Box::new(LoadOrder::new(pattern_file(rle), at, grow, true)))
}

fn live(jar: &Jar) -> Vec<(u32, u32)> {
    jar.world().read(jar.shape().rect()).cells().collect()
}

fn resting_block() -> Jar {
    let mut jar = jar(6, 6, Edge::Torus);
    tell(&mut jar, Order::Set { cells: BLOCK.into(), alive: true });
    tell(&mut jar, Order::Start);
    assert!(jar.tick(0).is_some());
    jar
}

#[test]
fn a_still_jar_stops_without_counting_the_generation() {
    let mut jar = resting_block();
    assert_eq!((jar.moment().generation, jar.status().reason), (0, Some(StopReason::Still)));
}

#[test]
fn the_reason_lasts_until_a_cell_changes() {
    let mut jar = resting_block();
    for harmless in [Order::Stop, Order::Step { count: 3 }, Order::Set { cells: BLOCK.into(), alive: true }] {
        tell(&mut jar, harmless);
        assert_eq!(jar.status().reason, Some(StopReason::Still));
    }
    for _ in 0..2 {
        tell(&mut jar, Order::Toggle { x: 5, y: 5 });
        assert_eq!(jar.status().reason, Some(StopReason::User));
    }
}

#[test]
fn one_who_may_only_draw_can_restart_a_resting_jar_but_not_one_that_was_stopped() {
    let mut jar = resting_block();
    tell(&mut jar, configure(|settings| settings.policy = Some(Policy::Draw)));
    ask(&mut jar, VISITOR, Order::Toggle { x: 0, y: 0 }).unwrap();
    ask(&mut jar.clone(), VISITOR, Order::Start).unwrap();
    tell(&mut jar, Order::Stop);
    assert_eq!(ask(&mut jar, VISITOR, Order::Start).unwrap_err().code, ErrorCode::Forbidden);
}

#[test]
fn resizing_keeps_cells_about_the_centre_and_never_wraps_them() {
    let mut jar = jar(9, 9, Edge::Torus);
    tell(&mut jar, Order::Set { cells: vec![(4, 4), (0, 4), (8, 8)], alive: true });
    let ack = tell(&mut jar, configure(|settings| (settings.width, settings.height) = (Some(4), Some(12))));
    assert_eq!(live(&jar), [(2, 6)]);
    assert_eq!(ack.undo, Some(Moment { seq: 1, generation: 0 }));
}

#[test]
fn a_load_is_judged_by_its_live_cells_and_says_what_it_needs() {
    let mut jar = jar(5, 3, Edge::Torus);
    tell(&mut jar, load("4b2o3b!", None, false));
    assert_eq!(live(&jar), [(2, 1), (3, 1)]);
    for (rle, at, width) in [("o7bo!", None, 9), ("obo!", Some((4, 0)), 7)] {
        let needs = ask(&mut jar, VISITOR, load(rle, at, false)).unwrap_err().needs.unwrap();
        assert_eq!((needs.width, needs.height), (width, 3));
        let mut grown = jar.clone();
        tell(&mut grown, load(rle, at, true));
        assert_eq!((u64::from(grown.shape().width), grown.population()), (width, 2));
    }
    for (at, code) in [(-1, ErrorCode::OutOfBounds), (i64::MAX, ErrorCode::TooLarge), (99, ErrorCode::TooLarge)] {
        assert_eq!(ask(&mut jar, VISITOR, load("o!", Some((at, 0)), true)).unwrap_err().code, code);
    }
    assert_eq!(jar.moment().seq, 1);
}

#[test]
fn a_stamp_wraps_on_a_torus_and_is_refused_at_a_dead_edge() {
    let stamp = |x| Order::Stamp { pattern_file: pattern_file("x = 9, y = 1, rule = B36/S23\nb2o!"), x, y: 0 };
    let mut torus = jar(5, 1, Edge::Torus);
    assert!(tell(&mut torus, stamp(3)).warning.unwrap().contains("B36/S23"));
    assert_eq!(live(&torus), [(0, 0), (4, 0)]);
    let mut walled = jar(5, 1, Edge::Dead);
    assert_eq!(ask(&mut walled, VISITOR, stamp(3)).unwrap_err().code, ErrorCode::OutOfBounds);
    tell(&mut walled, stamp(2));
}

#[test]
fn a_visitor_may_shrink_a_jar_that_is_past_their_limit_but_not_grow_it() {
    let mut jar = jar(20, 20, Edge::Dead);
    ask(&mut jar, VISITOR, configure(|settings| settings.width = Some(19))).unwrap();
    let refusal = ask(&mut jar, VISITOR, configure(|settings| settings.width = Some(20))).unwrap_err();
    assert_eq!(refusal.code, ErrorCode::TooLarge);
}

fn plane(rle: &'static str, most_area: u64) -> Jar {
    let mut jar = Jar::new(World::new(Shape::plane(Rule::LIFE)).unwrap(), 0, Tuning::default());
    tell(&mut jar, load(rle, None, false));
    jar.limit_area(most_area);
    jar
}

#[test]
fn a_plane_is_still_outgrown_after_a_crash() {
    let mut jar = plane("3o!", 0);
    tell(&mut jar, Order::Start);
    assert!(jar.tick(0).is_some());
    jar.replay(&Record::resume(jar.moment(), 10_000, 0)).unwrap();
    assert_eq!((jar.moment().seq, jar.status().reason), (10_000, Some(StopReason::Outgrown)));
}

#[test]
fn a_long_step_on_a_plane_ends_where_its_replay_does() {
    let mut jar = plane("b2o$2o$bo!", 1 << 20);
    let mut replayed = jar.clone();
    let (record, _) = jar.obey(Order::Step { count: 1103 }, VISITOR, 0).unwrap();
    replayed.replay(&record).unwrap();
    assert_eq!((jar.population(), jar.moment(), jar.area()), (116, replayed.moment(), replayed.area()));
    assert_eq!(Contents::of(jar.world()), Contents::of(replayed.world()));
}

#[test]
fn a_patch_on_a_plane_is_no_larger_than_the_plane_may_be() {
    let (x, y) = (PLANE_ORIGIN.into(), PLANE_ORIGIN.into());
    let erase = |side| Order::Patch(Box::new(PatchOrder { x, y, width: side, height: side, pattern_file: None }));
    let mut jar = plane("3o!", 128 * 128);
    assert_eq!(ask(&mut jar, VISITOR, erase(129)).unwrap_err().code, ErrorCode::TooLarge);
    ask(&mut jar, VISITOR, erase(128)).unwrap();
}
