//! Every reason for which the server refuses something: its sentence, its code, and its values for programs.
//!
//! A variant's name and fields are the `cause` on the wire, so they never change once released. The page has a sentence
//! for each in every language. Refusals of a message's form come from the protocol crate, and those of a file from the
//! engine.

use bytesize::ByteSize;
use lifejar_engine::format::ReadError;
use lifejar_protocol::{Cause, ErrorCode, Refusal};
use serde::Serialize;
use utoipa::ToSchema;

#[derive(Clone, Debug, Serialize, ToSchema, thiserror::Error)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Why {
    /// An HTTP request that no page or library would send. `text` says in English what is wrong with it.
    #[error("{text}")]
    BadRequest { text: String },
    #[error("a name needs a character that can be seen")]
    BlankName,
    #[error("a jar's name is 1 to 40 of the letters a to z, digits and hyphens")]
    BadJarName,
    #[error("a title may have up to {most} characters")]
    TitleTooLong { most: usize },
    #[error("a plane has no `width` or `height` to set")]
    PlaneHasNoSize,
    #[serde(rename = "needs_protocol_2")]
    #[error("this jar is a plane, which protocol 1 cannot show; ask for `protocol=2`")]
    NeedsProtocol2,

    #[error("the cell {x}, {y} is outside this {width}×{height} jar")]
    CellOutside { x: i64, y: i64, width: u32, height: u32 },
    #[error("the pattern would cross the jar's dead edge")]
    PatternCrossesEdge,
    #[error("the rectangle would cross the jar's dead edge")]
    RectangleCrossesEdge,

    #[error("a jar of this size takes up to {most} steps at once")]
    StepTooLong { most: u64 },
    #[error("that needs a jar of {width}×{height}, but no side may be longer than {most}")]
    SideTooLong { width: u64, height: u64, most: u32 },
    #[error(
        "that needs a jar of {width}×{height}, but you may have up to {most} cells ({side}×{side}); \
         more takes room on the server, and a key from its operator"
    )]
    JarTooLarge { width: u64, height: u64, most: u64, side: u64 },
    #[error("the pattern needs a jar of {width}×{height}, and this one is {jar_width}×{jar_height}")]
    JarTooSmall { width: u64, height: u64, jar_width: u32, jar_height: u32 },
    #[error("the rectangle is larger than this {width}×{height} jar")]
    RectangleTooLarge { width: u32, height: u32 },
    #[error("the pattern is larger than the {width}×{height} rectangle")]
    RectangleTooSmall { width: u32, height: u32 },
    #[error("the life on this plane would take more than its limit of {most} cells of ground")]
    PlaneFull { most: u64 },
    #[error("life would reach the rim of the plane")]
    PlaneRimReached,
    #[error("that generation cannot be worked out within {milliseconds} ms; try a nearer one")]
    JumpTooLong { milliseconds: u64 },
    #[error("the jar has no empty ground to sow on")]
    NoEmptyGround,
    #[error("that is {cells} cells, and this jar lets each visitor edit {allowance} cells a minute")]
    OverAllowance { cells: u64, allowance: u32 },
    #[error("generation {at} is more than {seconds} s away at the jar's rate; it is at {generation}")]
    TooFarAhead { at: u64, generation: u64, seconds: u32 },
    #[error("the body may be up to {}", ByteSize(*.bytes))]
    BodyTooLarge { bytes: u64 },
    #[error("the format {format} is limited to {most} live cells; ask for rle")]
    TooManyToList { format: String, most: u64 },
    #[error("the format {format} is limited to {side}×{side} cells; ask for rle")]
    TooLargeToSpell { format: String, side: u64 },
    #[error("in that format it would be over {mebibytes} MiB")]
    ConversionTooLarge { mebibytes: u64 },
    #[error("the server has no room for another jar of that size: it may have {most} jars")]
    ServerFullOfJars { most: usize },
    #[error("the server has no room for another jar of that size: all its jars may have {most} cells")]
    ServerFullOfCells { most: u64 },

    #[error("generation {at} has passed; the jar is at {generation}")]
    GenerationPassed { at: u64, generation: u64 },
    #[error("the jar was stopped, or had its cells replaced, before generation {at}")]
    GenerationNotReached { at: u64 },

    #[error("{} for one {owner}; try again in {seconds:.1} s", .budget.excess())]
    OverBudget {
        #[schema(inline)]
        budget: Spending,
        /// `connection` or `address`.
        owner: &'static str,
        seconds: f64,
    },
    #[error("this jar lets each visitor edit {allowance} cells a minute; try again in {seconds:.1} s")]
    AllowanceSpent { allowance: u32, seconds: f64 },
    #[error("this jar keeps the allowances of up to {most} visitors at once")]
    TooManyAllowances { most: usize },
    #[error("this address already has {count} connections")]
    TooManyConnections { count: usize },
    #[error("this address's views, jars and files fill its {} of the server's memory", ByteSize(*.bytes).display().iec())]
    ShareFull { bytes: u64 },
    #[error("one address may have {light} light commands or {heavy} heavy ones waiting for a generation")]
    TooManyWaiting { light: u32, heavy: u32 },

    #[error("visitors may only watch this jar")]
    WatchOnly,
    #[error("visitors may only draw in this jar; the rest is for its keeper")]
    DrawOnly,
    #[error("visitors may start this jar only after it has stopped by itself")]
    StoppedByKeeper,
    #[error("only a keeper may change the policy")]
    KeeperSetsPolicy,
    #[error("only a keeper may change whether cells have colours")]
    KeeperSetsColoured,
    #[error("only a keeper may change the allowance")]
    KeeperSetsAllowance,
    #[error("only a keeper may make a jar a plane, or give a plane an edge")]
    KeeperSetsPlane,
    #[error("only the jar's keeper may do that")]
    KeepersOnly,
    #[error("this takes the operator's key")]
    OperatorOnly,
    #[error("on this server, making a jar takes an API key from its operator")]
    MembersMakeJars,
    #[error("on this server, making a jar takes the operator's key")]
    OperatorMakesJars,
    #[error("that key does not fit this jar")]
    WrongKey,
    #[error("a keeper has muted you in this jar")]
    Muted,
    #[error("the jar main cannot be deleted; clear it instead")]
    MainIsKept,
    #[error("this {what} is not admitted; the operator can add it with --allow-origin")]
    NotAdmitted { what: &'static str },

    #[error("there is no jar called {name}")]
    NoSuchJar { name: String },
    #[error("the jar never reached seq {seq}, generation {generation}, or no longer remembers it")]
    NoSuchMoment { seq: u64, generation: u64 },
    #[error("that visitor is not here")]
    NoSuchVisitor,
    #[error("there is no sanction with that id")]
    NoSuchSanction,
    #[error("there is no key with that id")]
    NoSuchKey,
    #[error("there is no such route")]
    NoSuchRoute,
    #[error("the page has no such file")]
    NoSuchFile,
    #[error("there already is a jar called {name}")]
    NameTaken { name: String },

    #[error("the jar cannot take commands just now; nothing was changed")]
    NotTakingCommands,
    #[error("this jar has {most} commands waiting for a generation, which is as many as it can keep")]
    ScheduleFull { most: usize },
    #[error("that moment has not been saved yet")]
    NotSavedYet,
    /// `text` is for the operator.
    #[error("{text}")]
    StorageFailed { text: String },
    /// `text` is for the operator.
    #[error("{text}")]
    StorageDamaged { text: String },
    #[error("the server has {most} connections, which is as many as it can take")]
    ServerFullOfConnections { most: usize },
    #[error("the server is serving {most} addresses, which is as many as it can")]
    ServerFullOfAddresses { most: usize },
    #[error("the server's {} for views, jars and files is in use", ByteSize(*.bytes).display().iec())]
    ServerMemoryFull { bytes: u64 },
    #[error("this node cannot reach NATS, is reading a jar back, or is shutting down")]
    NotReady,
    #[error("the work was cut short")]
    CutShort,
    #[error("the command could not be confirmed; later frames show whether it was applied")]
    OutcomeUnknown,
}

/// What a budget is for.
#[derive(Clone, Copy, Debug, Serialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Spending {
    Messages,
    Cells,
    Work,
    Replacements,
    Jars,
    Signs,
    Sketches,
}

impl Spending {
    fn excess(self) -> &'static str {
        match self {
            Spending::Messages => "too many messages",
            Spending::Cells => "too many cells",
            Spending::Work => "too much heavy work",
            Spending::Replacements => "the jar was replaced too often",
            Spending::Jars => "too many new jars",
            Spending::Signs => "too many signs",
            Spending::Sketches => "too many sketches",
        }
    }
}

impl Why {
    fn code(&self) -> ErrorCode {
        use Why::*;
        match self {
            BadRequest { .. } | BlankName | BadJarName | TitleTooLong { .. } | PlaneHasNoSize | NeedsProtocol2 => {
                ErrorCode::BadMessage
            }
            CellOutside { .. } | PatternCrossesEdge | RectangleCrossesEdge => ErrorCode::OutOfBounds,
            StepTooLong { .. }
            | SideTooLong { .. }
            | JarTooLarge { .. }
            | JarTooSmall { .. }
            | RectangleTooLarge { .. }
            | RectangleTooSmall { .. }
            | PlaneFull { .. }
            | PlaneRimReached
            | JumpTooLong { .. }
            | NoEmptyGround
            | OverAllowance { .. }
            | TooFarAhead { .. }
            | BodyTooLarge { .. }
            | TooManyToList { .. }
            | TooLargeToSpell { .. }
            | ConversionTooLarge { .. }
            | ServerFullOfJars { .. }
            | ServerFullOfCells { .. } => ErrorCode::TooLarge,
            GenerationPassed { .. } | GenerationNotReached { .. } => ErrorCode::TooLate,
            OverBudget { .. }
            | AllowanceSpent { .. }
            | TooManyAllowances { .. }
            | TooManyConnections { .. }
            | ShareFull { .. }
            | TooManyWaiting { .. } => ErrorCode::RateLimited,
            WatchOnly
            | DrawOnly
            | StoppedByKeeper
            | KeeperSetsPolicy
            | KeeperSetsColoured
            | KeeperSetsAllowance
            | KeeperSetsPlane
            | KeepersOnly
            | OperatorOnly
            | MembersMakeJars
            | OperatorMakesJars
            | WrongKey
            | Muted
            | MainIsKept
            | NotAdmitted { .. } => ErrorCode::Forbidden,
            NoSuchJar { .. }
            | NoSuchMoment { .. }
            | NoSuchVisitor
            | NoSuchSanction
            | NoSuchKey
            | NoSuchRoute
            | NoSuchFile => ErrorCode::NotFound,
            NameTaken { .. } => ErrorCode::Exists,
            NotTakingCommands
            | ScheduleFull { .. }
            | NotSavedYet
            | StorageFailed { .. }
            | StorageDamaged { .. }
            | ServerFullOfConnections { .. }
            | ServerFullOfAddresses { .. }
            | ServerMemoryFull { .. }
            | NotReady
            | CutShort => ErrorCode::Unavailable,
            OutcomeUnknown => ErrorCode::OutcomeUnknown,
        }
    }
}

impl From<Why> for Refusal {
    fn from(why: Why) -> Refusal {
        let mut refusal = Refusal::new(why.code(), why.to_string());
        refusal.cause = serde_json::to_value(&why).and_then(serde_json::from_value).ok();
        match why {
            Why::SideTooLong { width, height, .. }
            | Why::JarTooLarge { width, height, .. }
            | Why::JarTooSmall { width, height, .. } => refusal.with_needs(width, height),
            _ => refusal,
        }
    }
}

/// The text may quote the request, so it is cut short.
pub fn bad_request(text: impl ToString) -> Refusal {
    Why::BadRequest { text: text.to_string().chars().take(300).collect() }.into()
}

pub fn unreadable(error: ReadError) -> Refusal {
    let code = if error.is_too_large() { ErrorCode::TooLarge } else { ErrorCode::BadPattern };
    Refusal::new(code, error.to_string()).with_cause(&error)
}

/// The warnings that are the server's own, and not a file's.
pub const WARNINGS: [&str; 2] = [OTHER_RULE, COLOURS_LOST];
const OTHER_RULE: &str = "other_rule";
const COLOURS_LOST: &str = "colours_lost";

pub fn colours_lost() -> (String, Cause) {
    ("The jump was too far to follow the colours, so every cell is wild.".into(), Cause::new(COLOURS_LOST))
}

pub fn other_rule(pattern: impl ToString, jar: impl ToString) -> (String, Cause) {
    let (pattern, jar) = (pattern.to_string(), jar.to_string());
    let sentence = format!("The pattern is for the rule {pattern}, but this jar runs {jar}.");
    (sentence, Cause::new(OTHER_RULE).with("pattern_rule", pattern).with("jar_rule", jar))
}
