//! Playing by a certificate. The checker turns it into a graph, which [`index`] stores. A
//! [`follower`] walks that graph, along the order of moves that [`replay`] finds.

mod follower;
mod index;
mod replay;

use std::fmt;
use std::io::{self, Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use self::follower::Follower;
use self::index::Stamp;
pub use self::replay::Advice;
use crate::certificate::{Claim, Container, Goal, Progress, Reader, Version};
use crate::game::{Color, Game, Symmetry};
use crate::verify::graph::Graph;
use crate::verify::{Rejection, derive_graph};

/// The moves that a checked certificate gives: the winner's if it proves a win, and both sides' if
/// it proves a draw. Clones share their memory.
///
/// ```
/// use std::io::Cursor;
///
/// use inarow::{Engine, Limits, Outcome, SolveTask, Strategy};
///
/// let (mut engine, mut certificate) = (Engine::new(), Vec::new());
/// engine.new_game("6 5 4".parse()?);
/// engine.solve(SolveTask::default().certificate(&mut certificate), &Limits::default())?;
/// engine.set_strategy(Some(Strategy::new(Cursor::new(certificate))?));
/// while engine.game()?.outcome().is_none() {
///     engine.go(&Limits::default().nodes(1), &mut ())?;
/// }
/// assert_eq!(engine.game()?.outcome(), Some(Outcome::Win(inarow::Color::Black)));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct Strategy {
    claim: Claim,
    version: Version,
    stamp: Stamp,
    graph: Arc<Graph>,
    path: Option<PathBuf>,
}

impl Strategy {
    /// Checks `certificate` as [`verify`](crate::verify()) does, but on one thread.
    pub fn new(certificate: impl Read + Seek + Send) -> Result<Self, Rejection> {
        Self::with_index(certificate, 0, Vec::new(), &|_| true).map(|(strategy, _)| strategy)
    }

    /// Like [`new`](Self::new), but skips the check if `index` was written for this `copy` of this
    /// certificate, and is intact. Also returns whether it was.
    pub(crate) fn with_index(
        mut certificate: impl Read + Seek + Send,
        copy: u128,
        index: Vec<u8>,
        progress: Progress,
    ) -> Result<(Self, bool), Rejection> {
        let container = Container::open(&mut certificate, progress)?;
        let (version, stamp) = (container.version, Stamp { checksum: container.checksum, copy });
        let stored = index::read(index, stamp);
        let is_stored = stored.is_some();
        let (claim, graph) = match stored {
            Some(graph) => (Reader::of_claim(&container)?.1, graph),
            None => derive_graph(&container)?,
        };
        Ok((Self { claim, version, stamp, graph: graph.into(), path: None }, is_stored))
    }

    /// Writes what [`with_index`](Self::with_index) takes.
    pub(crate) fn write_index(&self, out: &mut dyn Write) -> io::Result<()> {
        index::write(&self.graph, self.stamp, out)
    }

    pub(crate) fn with_path(self, path: &Path) -> Self {
        Self { path: Some(path.to_owned()), ..self }
    }

    /// The certificate's path, if it came from [`open`](Self::open).
    pub fn path(&self) -> Option<&Path> {
        self.path.as_deref()
    }

    /// What the certificate proves.
    pub fn claim(&self) -> &Claim {
        &self.claim
    }

    /// The move for the side to move in `game`, which must not be over. `None` if the strategy does
    /// not cover the position, or if every move keeps its draw. Unless the front end
    /// `allows_pass`, a proof that needs black's forced pass does not hold for black.
    pub(crate) fn advise(&self, game: &Game, allows_pass: bool) -> Option<Advice> {
        let (root, position) = (&self.claim.position, game.position());
        let goals = Goal::of(self.claim.value);
        let own = goals.iter().position(|goal| goal.prover() == position.turn())?;
        let may_foul = !allows_pass && self.graph.has_pass && position.turn() == Color::Black;
        if root.rules() != position.rules() || may_foul {
            return None;
        }
        let starts = Symmetry::all(root.rules()).filter_map(|symmetry| {
            let start = symmetry.of_position(root);
            let follower = Follower::new(&self.graph, self.version, &start, symmetry, &goals, own)?;
            Some((start, follower))
        });
        replay::advise(game, starts)
    }
}

impl fmt::Debug for Strategy {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Strategy").field("claim", &self.claim).finish_non_exhaustive()
    }
}
