//! Solving with the certificate and the checkpoint in files.

use std::io::{self, ErrorKind, Read, Write};
use std::path::{Path, PathBuf};

use super::outputs::{FileError, FileKind, check_outputs};
use crate::engine::Engine;
use crate::platform::{AtomicFile, Shard, files};
use crate::search::Limits;
use crate::solve::{CheckpointStore, Solution, SolveError, SolveScope, SolveTask};

/// A [`SolveTask`] with paths.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[expect(missing_docs, reason = "`SolveTask` explains the fields")]
pub struct SolveRequest {
    pub scope: SolveScope,
    pub every_move: bool,
    pub shortest: bool,
    pub proof: Option<PathBuf>,
    pub checkpoint: Option<PathBuf>,
    pub shard: Option<Shard>,
    pub merge: Vec<PathBuf>,
}

/// Why a [`SolveRequest`] failed.
#[derive(Debug, thiserror::Error)]
#[expect(missing_docs, reason = "the causes explain them")]
pub enum SolveFailure {
    #[error(transparent)]
    File(#[from] FileError),
    #[error(transparent)]
    Solver(SolveError),
}

impl SolveRequest {
    /// `progress` receives the node count, and returns whether to continue.
    pub fn run(
        &self,
        engine: &mut Engine,
        limits: &Limits,
        progress: &mut (dyn FnMut(u64) -> bool + Send),
    ) -> Result<Solution, SolveFailure> {
        let (proof, checkpoint) = (self.proof.as_deref(), self.checkpoint.as_deref());
        let outputs =
            [proof.zip(Some(FileKind::Certificate)), checkpoint.zip(Some(FileKind::Checkpoint))];
        let inputs: Vec<&Path> = self.merge.iter().map(PathBuf::as_path).collect();
        for input in &inputs {
            files::open(input).map_err(|cause| FileError::new(input, cause))?;
        }
        let in_use = engine.strategy().and_then(|strategy| strategy.path());
        let kept = Vec::from_iter(inputs.iter().copied().chain(in_use));
        check_outputs(&kept, &Vec::from_iter(outputs.into_iter().flatten()))?;

        let create = |path| AtomicFile::create(path).map_err(|cause| FileError::new(path, cause));
        let mut certificate = proof.map(create).transpose()?;
        let mut store = checkpoint.map(CheckpointFile);
        let mut merged: Vec<_> = inputs.iter().copied().map(CheckpointFile).collect();
        let task = SolveTask {
            scope: self.scope,
            every_move: self.every_move,
            shortest: self.shortest,
            certificate: certificate.as_mut().map(|file| file as _),
            checkpoint: store.as_mut().map(|store| store as _),
            shard: self.shard,
            merge: merged.iter_mut().map(|store| store as _).collect(),
            progress: Some(progress),
        };
        let solved = engine.solve(task, limits).and_then(|solution| {
            if let (Some(file), Ok(value), None) = (certificate, solution.value, solution.unwritten)
            {
                file.commit().map_err(|cause| SolveError::Certificate { value, cause })?;
            }
            Ok(solution)
        });
        solved.map_err(|error| match (&error, proof, checkpoint) {
            (SolveError::Certificate { .. }, Some(path), _)
            | (SolveError::Checkpoint(_), _, Some(path)) => FileError::new(path, error).into(),
            (&SolveError::Merge { index, .. }, ..) => FileError::new(inputs[index], error).into(),
            _ => SolveFailure::Solver(error),
        })
    }
}

struct CheckpointFile<'a>(&'a Path);

impl CheckpointStore for CheckpointFile<'_> {
    fn load(&mut self) -> io::Result<Option<(Box<dyn Read + '_>, u64)>> {
        let file = match files::open(self.0) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
            file => file?,
        };
        let len = file.metadata()?.len();
        Ok(Some((Box::new(file), len)))
    }

    fn save(&mut self, write: &dyn Fn(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
        let mut file = AtomicFile::create(self.0)?;
        write(&mut file)?;
        file.commit()
    }
}
