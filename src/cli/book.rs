//! `inarow book`.

use std::path::PathBuf;

use anyhow::Result;
use clap::builder::RangedU64ValueParser as Within;
use clap::{Args, Subcommand};

use super::flags::{FormatFlag, Parallelism, WeightsFlag, coords, game_after};
use crate::book::{Book, BookTotals};
use crate::game::notation::coords::Coords;
use crate::game::{Game, Rule, Rules};
use crate::protocol::native::replies;
use crate::protocol::native::reply::{Reply, Value, bare, field};
use crate::record::{Selection, TextEncoding};
use crate::storage::AddOptions;
use crate::tools::grow::Growth;
use crate::tools::output::{stdout, write_reply};

#[derive(Subcommand)]
pub enum BookTool {
    /// Import records, Yixin databases and other books; if one fails, nothing is added
    Add(Add),
    /// Extend the book from a position, searching the best lines deepest
    Grow(Grow),
    /// Write the lines from a position as .sgf, .lib, .txt (move strings) or .db (Yixin)
    Export(Export),
    /// Check the book for damage, and count what it holds
    Info(Common),
}

#[derive(Args)]
pub struct Common {
    /// The book
    book: PathBuf,
    #[command(flatten)]
    format: FormatFlag,
}

#[derive(Args)]
pub struct Add {
    #[command(flatten)]
    common: Common,
    /// Records of any format that `load` reads, Yixin .db files and books
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// The game for records that do not state one, as after `newgame` [default: gomoku]
    #[arg(long)]
    game: Option<Rules>,
    /// Override the rule that the records state
    #[arg(long)]
    rule: Option<Rule>,
    /// The encoding of text that declares none, such as gbk or windows-1251 [default: guessed]
    #[arg(long, value_name = "NAME")]
    encoding: Option<TextEncoding>,
    /// Use chess if move strings have row 1 at the bottom
    #[arg(long, default_value = "names", value_parser = coords)]
    coords: Coords,
    /// Skip the games that cannot be read, and add the others
    #[arg(long)]
    skip_bad: bool,
}

/// The position to start from.
#[derive(Args)]
struct Root {
    /// The game, as after `newgame` [default: the book's game if it has only one, else gomoku]
    #[arg(long)]
    game: Option<Game>,
    /// Start after these moves, such as h8i9
    #[arg(long)]
    moves: Option<String>,
    /// Use chess if --moves has row 1 at the bottom
    #[arg(long, default_value = "names", value_parser = coords)]
    coords: Coords,
}

#[derive(Args)]
#[command(
    mut_arg("concurrency", |arg| arg.help("How many positions are searched at once")),
    mut_arg("shard", |arg| arg.help("Grow only part I of N, counting from 1; `book add` merges the parts")),
)]
pub struct Grow {
    #[command(flatten)]
    common: Common,
    #[command(flatten)]
    root: Root,
    /// Stop when N positions have been searched, counting earlier runs
    #[arg(long, value_name = "N", default_value_t = 1000, value_parser = Within::<usize>::from(1..=10_000_000))]
    positions: usize,
    /// The nodes for each search
    #[arg(long, value_name = "N", default_value_t = 1_000_000, value_parser = Within::<u64>::from(1..))]
    nodes: u64,
    /// The cost of one ply in centipawns; a larger value makes the book wider and shallower
    #[arg(long, value_name = "CP", default_value_t = 20, value_parser = Within::<u32>::from(1..=1000))]
    width: u32,
    #[command(flatten)]
    parallelism: Parallelism,
    #[command(flatten)]
    weights: WeightsFlag,
}

#[derive(Args)]
pub struct Export {
    #[command(flatten)]
    common: Common,
    /// The file to write
    #[arg(value_name = "OUT")]
    output: PathBuf,
    #[command(flatten)]
    root: Root,
}

impl BookTool {
    pub fn run(self) -> Result<()> {
        let (Self::Add(Add { common, .. })
        | Self::Grow(Grow { common, .. })
        | Self::Export(Export { common, .. })
        | Self::Info(common)) = &self;
        let style = common.format.style()?;
        let reply = match self {
            Self::Add(add) => add.run(),
            Self::Grow(grow) => grow.run(),
            Self::Export(export) => export.run(),
            Self::Info(common) => info(&Book::open_existing(common.book)?),
        };
        Ok(write_reply(reply?, style, &mut stdout())?)
    }
}

impl Add {
    fn run(self) -> Result<Reply> {
        let selection = Selection {
            rule: self.rule,
            default_rules: self.game,
            rows_from_bottom: self.coords.counts_from_bottom(),
            encoding: self.encoding,
            ..Selection::default()
        };
        let options = AddOptions { selection, skips_bad_games: self.skip_bad };
        let added = Book::open(self.common.book)?.add_files(&self.files, options)?;
        Ok(Reply::default()
            .with("games", added.games)
            .with("duplicates", added.duplicates)
            .with("positions", added.positions)
            .and(replies::notes(added.notes)))
    }
}

impl Root {
    /// An opening rule makes no difference to a position's value, and is dropped.
    fn game(&self, book: &Book) -> Result<Game> {
        let rules = match &self.game {
            Some(game) => game.rules(),
            None => match book.totals()?[..] {
                [only] => only.rules,
                _ => Rules::gomoku(Rule::Freestyle),
            },
        };
        game_after(rules, self.moves.as_deref().unwrap_or_default(), self.coords)
    }
}

impl Grow {
    fn run(self) -> Result<Reply> {
        let (weights, book) = (self.weights.load()?, Book::open(self.common.book)?);
        book.check()?;
        let (root, shard) = (self.root.game(&book)?, self.parallelism.shard);
        anyhow::ensure!(root.outcome().is_none(), "--moves: the game is over");
        let Self { positions, nodes, width: ply_cost, .. } = self;
        let growth = Growth { book, root, positions, nodes, ply_cost, shard, weights };
        let searched = growth.run(self.parallelism.concurrency.into())?;
        let value = growth.book.lookup(growth.root.position())?.value;
        Ok(Reply::default()
            .with("positions", searched)
            .with_some("score", value.map(|value| replies::score(value.score()))))
    }
}

impl Export {
    fn run(self) -> Result<Reply> {
        let book = Book::open_existing(self.common.book)?;
        let has_root = self.root.game.is_some() || self.root.moves.is_some();
        let root = has_root.then(|| self.root.game(&book)).transpose()?;
        let exported = book.export(self.output, root.as_ref())?;
        Ok(Reply::default()
            .with("positions", exported.positions)
            .and(replies::notes(exported.notes)))
    }
}

fn info(book: &Book) -> Result<Reply> {
    book.check()?;
    let totals = book.totals()?;
    let counts =
        |of: &BookTotals| [of.positions, of.proofs, of.estimates, of.claims, of.comments, of.games];
    let keys = ["positions", "proofs", "estimates", "claims", "comments", "games"];
    let sums = keys.iter().enumerate().fold(Reply::default(), |reply, (index, key)| {
        reply.with(key, totals.iter().map(|part| counts(part)[index]).sum::<u64>())
    });
    let part = |part: &BookTotals| {
        let counts = keys.into_iter().zip(counts(part)).map(|(key, count)| field(key, count));
        Value::object([bare("game", replies::rules(part.rules))].into_iter().chain(counts))
    };
    Ok(sums.with_each(field, "rules", totals.iter().map(part)))
}
