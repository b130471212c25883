//! An engine for k-in-a-row games: tic-tac-toe, gomoku, renju and caro, on any board up to 32x32.
//!
//! ```
//! use inarow::{Cell, Engine, Limits, Rules};
//!
//! let mut engine = Engine::new();
//! engine.new_game(Rules::TIC_TAC_TOE);
//! engine.play(&[Cell::new(0, 0).unwrap()])?;
//! let reply = engine.go(&Limits::default(), &mut ())?;
//! assert_eq!((reply.row(), reply.col()), (1, 1));
//! # Ok::<(), inarow::Error>(())
//! ```
//!
//! | To | Start at |
//! |---|---|
//! | referee a game | [`Game`], [`Rules`], [`Position`] |
//! | play or analyse | [`Engine`] |
//! | prove a value, and check the proof | [`Engine::solve`], [`verify()`] |
//! | play by a proof | [`Strategy`], [`Engine::set_strategy`] |
//! | read and write SGF, RenLib and other records | [`Collection`], [`Record`] |
//! | find a game's mistakes | [`Engine::review`] |
//! | keep analysis and games by position | [`Book`], [`Engine::set_book`] |
//! | speak the protocols over any reader and writer | [`serve`] |
//! | speak them without threads or files, as in a browser | [`Conversation`] |
//!
//! | Feature | Adds |
//! |---|---|
//! | `cli`, the default | the programs, with their terminal and tools; a library does not need it |
//! | `book`, part of `cli` | SQLite, without which no [`Book`] can be opened |
//! | `serde` | `Serialize` and `Deserialize` for positions, games, limits and results |

#![warn(missing_debug_implementations)]

// Each module imports only from those above it.
mod platform;

mod text;

mod game;

mod record;

mod certificate;

mod verify;

mod strategy;

mod threat;

mod eval;

mod search;

mod solve;

mod book;

mod engine;

mod review;

mod bench;

mod storage;

mod protocol;

#[cfg(feature = "cli")]
mod tools;

#[cfg(feature = "cli")]
mod cli;

#[cfg(feature = "cli")]
#[doc(hidden)]
#[allow(missing_debug_implementations)]
pub mod training;

pub use book::{
    Added, Book, BookError, BookErrorKind, BookGame, BookTotals, BookValue, Claimed, Knowledge,
    KnownMove, Tally,
};
pub use certificate::{CertificateError, Claim};
pub use engine::{
    Defence, Engine, Error, Evaluation, Grade, Level, Seed, Threat, ThreatKind, UnknownLevel,
};
pub use eval::container::WeightsError;
pub use game::{
    Action, ActionKind, Cell, Color, DiagramError, Foul, Game, Move, MoveError, NotationError,
    OpeningError, OpeningRule, Outcome, Position, Rule, Rules, RulesError, Seat, SetupError, Stage,
    Zone,
};
pub use platform::{Shard, StopToken};
pub use protocol::{
    Conversation, Dialect, Host, Input, ServeError, SessionOptions, Storage, serve,
};
pub use record::{
    Collection, Ending, FormatLimit, GameResult, Note, NoteKind, Omission, Record, RecordError,
    RecordErrorKind, RecordFormat, ReplaceError, Selection, TextEncoding, UnknownEncoding,
};
pub use review::{Mark, MoveReview, ReviewObserver, ScoredMove, Severity, SideSummary};
pub use search::{Clock, FirstMoves, Info, Limits, Observer, Score};
pub use solve::{
    CheckpointError, CheckpointStore, GameValue, Solution, SolveError, SolveScope, SolveTask,
    Unsolved,
};
pub use storage::{AddOptions, Exported};
pub use strategy::Strategy;
pub use verify::{Flaw, Rejection, verify, verify_until};

/// `inarow bench`, for the bindings; not part of the API.
#[doc(hidden)]
pub use bench::run_built_in as bench;

/// The board as text, for the bindings; not part of the API.
#[doc(hidden)]
pub use protocol::show;

/// Records and proofs as files, with the program's own safeguards, for the bindings; not part of the API.
#[doc(hidden)]
pub mod files {
    pub use crate::storage::{
        FileError, Origin, SolveFailure, SolveRequest, load_record, open_strategy, read,
        save_record, save_records,
    };
}

/// The whole program, for the binaries and the bindings; not part of the API.
#[cfg(feature = "cli")]
#[doc(hidden)]
pub use cli::{Allocator as CliAllocator, Launch as CliLaunch, main as cli_main};
