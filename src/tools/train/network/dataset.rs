//! An index of self-play files, through which their games are streamed from disk in any order.

use std::fs::File;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::{Cursor, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};

use crate::eval::NETWORK_K;
use crate::game::Outcome;
use crate::tools::selfplay::{self, PlayedGame};

/// One game in this many is held out for validation.
const VALIDATION_ODDS: u32 = 32;

/// Where a game lies. It takes 32 bytes, or one for each position.
#[derive(Clone, Copy)]
pub struct GameRef {
    /// The index of its file.
    pub file: u32,
    offset: u64,
    len: u16,
    checksum: u32,
    /// A hash of its origin, to find it in several files.
    identity: u64,
}

enum Source {
    File,
    /// A pipe cannot be read twice, so its bytes are kept.
    Piped(Vec<u8>),
}

trait ReadSeek: Read + Seek {}
impl<T: Read + Seek> ReadSeek for T {}

pub struct Dataset {
    files: Vec<(PathBuf, Source)>,
    /// Both are in an order that does not depend on that of the files or of the games in them.
    pub training: Vec<GameRef>,
    pub validation: Vec<GameRef>,
}

impl Dataset {
    /// Indexes each game once, even if several files hold it. Drawn ones count only `with_draws`.
    pub fn open(paths: &[PathBuf], with_draws: bool) -> Result<Self> {
        let (mut files, mut games, mut other_k) = (Vec::new(), Vec::new(), None);
        for (path, file) in paths.iter().zip(0..) {
            let source = Source::of(path).with_context(|| path.display().to_string())?;
            selfplay::scan_file(source.open(path)?, path, |game, bytes| {
                if game.origin.rules.k() != NETWORK_K {
                    other_k = Some(game.origin.rules);
                } else if with_draws || game.outcome != Outcome::Draw {
                    let mut identity = DefaultHasher::new();
                    game.origin.hash(&mut identity);
                    let (offset, len) = (bytes.start, (bytes.end - bytes.start) as u16);
                    let checksum = crc32fast::hash(&game.encode());
                    games.push(GameRef {
                        file,
                        offset,
                        len,
                        checksum,
                        identity: identity.finish(),
                    });
                }
            })?;
            if let Some(rules) = other_k {
                bail!("a network is for k = {NETWORK_K}, but there are games of {rules}");
            }
            files.push((path.clone(), source));
        }
        games.sort_by_key(|game| game.identity);
        games.dedup_by_key(|game| game.identity);
        games.sort_by_key(|game| (game.checksum, game.len));
        // A game's checksum holds it out in every run, so that none trains on it.
        let (mut validation, mut training): (Vec<_>, Vec<_>) =
            games.into_iter().partition(|game| game.checksum.is_multiple_of(VALIDATION_ODDS));
        // Among a few games the checksums may pick none, and then any one has to serve.
        if validation.is_empty() && training.len() > 1 {
            validation.extend(training.pop());
        }
        Ok(Self { files, training, validation })
    }

    pub fn game_count(&self) -> usize {
        self.training.len() + self.validation.len()
    }

    /// Adds all its games to a checksum.
    pub fn identify(&self, hasher: &mut crc32fast::Hasher) {
        self.training
            .iter()
            .chain(&self.validation)
            .for_each(|game| hasher.update(&game.checksum.to_le_bytes()));
    }

    /// Reads `games`, file by file and front to back, and returns them in the order given.
    pub fn read(&self, games: &[GameRef]) -> Result<Vec<PlayedGame>> {
        let mut order: Vec<(usize, &GameRef)> = games.iter().enumerate().collect();
        order.sort_by_key(|(_, game)| (game.file, game.offset));
        let mut read = vec![None; games.len()];
        for in_file in order.chunk_by(|(_, a), (_, b)| a.file == b.file) {
            let (path, source) = &self.files[in_file[0].1.file as usize];
            let mut file = source.open(path)?;
            for &(index, game) in in_file {
                let mut record = vec![0; game.len.into()];
                let fetched = file
                    .seek(SeekFrom::Start(game.offset))
                    .and_then(|_| file.read_exact(&mut record));
                let game = fetched.ok().and_then(|()| selfplay::whole_record(&record));
                read[index] = Some(game.with_context(|| {
                    format!("{} has changed during the training", path.display())
                })?);
            }
        }
        Ok(read.into_iter().flatten().collect())
    }
}

impl Source {
    fn of(path: &Path) -> Result<Self> {
        Ok(if path.is_file() { Self::File } else { Self::Piped(std::fs::read(path)?) })
    }

    fn open(&self, path: &Path) -> Result<Box<dyn ReadSeek + '_>> {
        Ok(match self {
            Self::File => Box::new(File::open(path).with_context(|| path.display().to_string())?),
            Self::Piped(bytes) => Box::new(Cursor::new(bytes)),
        })
    }
}
