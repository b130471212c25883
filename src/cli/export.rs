//! `inarow export`: writes the searched positions of self-play games for other tools to read.

use std::io::{self, BufWriter, Write};
use std::path::PathBuf;

use anyhow::{Context, Result, bail, ensure};
use clap::Args;

use crate::game::notation::coords::Coords;
use crate::game::{Color, Outcome, Position};
use crate::platform::AtomicFile;
use crate::protocol::native::replies;
use crate::protocol::native::reply::{Value, field};
use crate::storage::{self, FileKind};
use crate::tools::output::stdout;
use crate::tools::selfplay::{self, MoveRecord, PlayedGame};

#[derive(Args)]
pub struct Export {
    /// Files from `selfplay`
    #[arg(required = true)]
    games: Vec<PathBuf>,
    /// The .npy or .jsonl file to write [default: JSON lines on stdout]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
}

impl Export {
    pub fn run(self) -> Result<()> {
        let Some(path) = &self.out else {
            let mut out = BufWriter::new(stdout());
            json_lines(&self.games, &mut out)?;
            return Ok(out.flush()?);
        };
        let write = match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
            Some("npy") => npy,
            Some("jsonl") => json_lines,
            _ => bail!("--out must end in .npy or .jsonl"),
        };
        let inputs = Vec::from_iter(self.games.iter().map(PathBuf::as_path));
        storage::check_outputs(&inputs, &[(path, FileKind::Export)])?;
        let unwritable = || format!("cannot write {}", path.display());
        let mut file = AtomicFile::create(path).with_context(unwritable)?;
        write(&self.games, &mut file)?;
        file.commit().with_context(unwritable)
    }
}

/// The magic and the version, 1.0, of NumPy's format.
const NPY_MAGIC: &[u8] = b"\x93NUMPY\x01\x00";
const NPY_ALIGNMENT: usize = 64;
/// The length of the longest rule's name.
const RULE_BYTES: usize = 10;

/// A position that was searched.
struct Sample<'a> {
    /// The number of the game, from 0.
    game: u32,
    position: &'a Position,
    record: MoveRecord,
    outcome: Outcome,
}

/// Writes one JSON object a line.
fn json_lines(paths: &[PathBuf], out: &mut impl Write) -> Result<()> {
    for_each_sample(paths, |Sample { game, position, record, outcome }| {
        let object = Value::object([
            field("game", replies::rules(position.rules())),
            field("number", game),
            field("board", Value::Text(position.diagram())),
            field("turn", Value::text(position.turn())),
            field("score", replies::score(record.score)),
            field("best", record.best),
            field("result", Value::text(outcome)),
        ]);
        writeln!(out, "{}", object.as_json(Coords::Zero))
    })
}

/// Writes one structured array. Its header needs the count and the largest board, so the files are
/// read twice.
fn npy(paths: &[PathBuf], out: &mut impl Write) -> Result<()> {
    let (mut count, mut rows, mut cols) = (0, 0, 0);
    selfplay::read(paths, |PlayedGame { origin, records, .. }| {
        count += records.len();
        (rows, cols) = (origin.rules.rows().max(rows), origin.rules.cols().max(cols));
    })?;
    out.write_all(&npy_header(count, rows, cols))?;
    let mut written = 0;
    for_each_sample(paths, |sample| {
        written += 1;
        out.write_all(&npy_row(&sample, rows, cols))
    })?;
    ensure!(written == count, "the files changed while they were being read; export from a copy");
    Ok(())
}

fn npy_header(count: usize, rows: usize, cols: usize) -> Vec<u8> {
    let fields = format!(
        "('board', 'i1', ({rows}, {cols})), ('rows', 'u1'), ('cols', 'u1'), ('k', 'u1'), \
         ('turn', 'i1'), ('best', 'u1', (2,)), ('result', 'i1'), ('score', '<i2'), \
         ('number', '<u4'), ('rule', 'S{RULE_BYTES}')"
    );
    let text = format!("{{'descr': [{fields}], 'fortran_order': False, 'shape': ({count},)}}");
    let start = NPY_MAGIC.len() + size_of::<u16>();
    let width = (start + text.len() + 1).next_multiple_of(NPY_ALIGNMENT) - start - 1;
    [NPY_MAGIC, &(width as u16 + 1).to_le_bytes(), format!("{text:width$}\n").as_bytes()].concat()
}

fn npy_row(
    Sample { game, position, record, outcome }: &Sample,
    rows: usize,
    cols: usize,
) -> Vec<u8> {
    let (rules, sign) = (position.rules(), |color: Color| [1, -1i8 as u8][color]);
    let mut row = vec![0; rows * cols];
    for cell in rules.cells() {
        row[cell.row() * cols + cell.col()] = position.stone(cell).map_or(0, sign);
    }
    let result = match *outcome {
        Outcome::Win(winner) => sign(winner),
        Outcome::Draw => 0,
    };
    row.extend([rules.rows(), rules.cols(), rules.k()].map(|small| small as u8));
    row.extend([sign(position.turn()), record.best.row() as u8, record.best.col() as u8, result]);
    row.extend(selfplay::packed(record.score).to_le_bytes());
    row.extend(game.to_le_bytes());
    row.extend(format!("{:\0<RULE_BYTES$}", rules.rule().to_string()).bytes());
    row
}

fn for_each_sample(
    paths: &[PathBuf],
    mut visit: impl FnMut(Sample) -> io::Result<()>,
) -> Result<()> {
    let (mut game, mut written) = (0, Ok(()));
    selfplay::read(paths, |PlayedGame { origin, opening, records, outcome }| {
        let mut position = Position::new(origin.rules);
        opening.into_iter().for_each(|cell| position.make(cell));
        for record in records {
            if written.is_ok() {
                written = visit(Sample { game, position: &position, record, outcome });
            }
            position.make(record.played);
        }
        game += 1;
    })?;
    Ok(written?)
}
