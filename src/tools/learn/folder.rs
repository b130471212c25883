//! The files of a learning loop, which `docs/training.md` lists.

use std::fs::{self, File};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use walkdir::WalkDir;

use super::state::State;
use crate::platform::Shard;
use crate::platform::{AtomicFile, files};
use crate::tools::journal;

const STATE: &str = "learn.json";
const SUBFOLDERS: [&str; 2] = ["games", "networks"];

pub struct Folder(PathBuf);

impl Folder {
    /// Opens the folder of a loop, or makes one where there is nothing to lose.
    pub fn open(path: &Path) -> Result<Self> {
        let open = || {
            fs::create_dir_all(path)?;
            let is_ours =
                |name: &str| SUBFOLDERS.contains(&name) || name == "lock" || name.starts_with('.');
            let mut names = fs::read_dir(path)?.flatten().map(|entry| entry.file_name());
            ensure!(
                names.all(|name| name.to_str().is_some_and(is_ours)) || path.join(STATE).exists(),
                "this folder holds other files and no {STATE}; name a new or an empty one"
            );
            Ok(SUBFOLDERS.iter().try_for_each(|name| fs::create_dir_all(path.join(name)))?)
        };
        open().with_context(|| path.display().to_string())?;
        Ok(Self(path.to_owned()))
    }

    /// Keeps other loops out until the file is dropped.
    pub fn lock(&self) -> Result<File> {
        journal::open(&self.0.join("lock"), |_| Ok(0)).with_context(|| self.0.display().to_string())
    }

    pub fn read_state(&self) -> Result<Option<State>> {
        let path = self.0.join(STATE);
        match files::read(&path) {
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
            bytes => bytes
                .map_err(Into::into)
                .and_then(|bytes| State::decode(&bytes))
                .map(Some)
                .with_context(|| path.display().to_string()),
        }
    }

    pub fn write_state(&self, state: &State) -> Result<()> {
        self.write(STATE, &state.encode()?)
    }

    pub fn write(&self, name: &str, bytes: &[u8]) -> Result<()> {
        let path = self.0.join(name);
        AtomicFile::replace(&path, bytes).with_context(|| path.display().to_string())
    }

    pub fn trainer_state(&self) -> PathBuf {
        self.0.join("trainer.state")
    }

    pub fn network(&self, generation: u32) -> PathBuf {
        self.0.join(format!("networks/{generation:04}.net"))
    }

    pub fn games(&self, generation: u32, shard: Shard) -> PathBuf {
        self.0.join(format!("games/{generation:04}-{}of{}.games", shard.index, shard.count))
    }

    /// The self-play files, oldest first, each with its generation.
    pub fn game_files(&self) -> Result<Vec<(u32, PathBuf)>> {
        self.numbered("games", "games")
    }

    /// Deletes the oldest networks but the `best`, and then the oldest games, until `reserve` more
    /// bytes fit under `cap`. The `current` generation's files are kept.
    pub fn make_room(&self, cap: u64, reserve: u64, best: u32, current: u32) -> Result<()> {
        let size = |path: &Path| fs::metadata(path).map_or(0, |metadata| metadata.len());
        let mut needed = reserve
            + WalkDir::new(&self.0)
                .into_iter()
                .flatten()
                .map(|entry| size(entry.path()))
                .sum::<u64>();
        let networks = self
            .numbered("networks", "net")?
            .into_iter()
            .filter(|&(generation, _)| generation != best);
        let old = Vec::from_iter(
            networks.chain(self.game_files()?).filter(|&(generation, _)| generation < current),
        );
        let least = needed - old.iter().map(|(_, path)| size(path)).sum::<u64>();
        if least > cap {
            bail!(
                "--disk must be at least {} for a generation of these games",
                least.div_ceil(1 << 20)
            );
        }
        for (_, path) in old {
            if needed > cap {
                needed -= size(&path);
                fs::remove_file(&path).with_context(|| path.display().to_string())?;
            }
        }
        Ok(())
    }

    /// The files in `subfolder` whose names start with a generation's number, in order.
    fn numbered(&self, subfolder: &str, extension: &str) -> Result<Vec<(u32, PathBuf)>> {
        let subfolder = self.0.join(subfolder);
        let generation = |path: PathBuf| {
            let stem =
                path.file_stem().filter(|_| path.extension().is_some_and(|it| it == extension))?;
            Some((stem.to_str()?.split('-').next()?.parse().ok()?, path))
        };
        let entries = fs::read_dir(&subfolder).with_context(|| subfolder.display().to_string())?;
        let mut files =
            Vec::from_iter(entries.flatten().filter_map(|entry| generation(entry.path())));
        files.sort();
        Ok(files)
    }
}
