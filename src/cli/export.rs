//! The arguments of `inarow export`.

use std::io::{BufWriter, Write};
use std::path::PathBuf;

use anyhow::{Context, Result, bail};
use clap::Args;

use crate::platform::AtomicFile;
use crate::storage::{self, FileKind};
use crate::tools::export;
use crate::tools::output::stdout;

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
            export::json_lines(&self.games, &mut out)?;
            return Ok(out.flush()?);
        };
        let write = match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
            Some("npy") => export::npy,
            Some("jsonl") => export::json_lines,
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
