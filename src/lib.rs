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

// Each module imports only from those above it.
mod files;
mod stack;

mod game;

mod record;

mod certificate;

mod verify;

mod threat;

mod eval;

mod search;

mod solve;

mod engine;

mod review;

mod protocol;

mod tools;

mod cli;

pub use engine::{Engine, Error, Grade, Level, Seed};
pub use game::{
    Cell, Color, Foul, Game, MoveError, Outcome, Position, Rule, Rules, RulesError, SetupError,
};
pub use search::{Clock, FirstMoves, Info, Limits, Observer, Score};

/// The whole program, for this crate's binaries; not part of the API.
#[doc(hidden)]
pub use cli::main as cli_main;
