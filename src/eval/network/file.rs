//! The network's file, which `docs/training.md` describes.

use super::parameters::{Parameters, scale};
use crate::eval::container::{self, WeightsError};

pub const MAGIC: &[u8; 3] = b"inN";

/// How far the training that wrote a file had come, so that it can go on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Progress {
    /// A checksum of all that the training was given.
    pub run: u32,
    pub epochs: u32,
}

pub struct NetworkFile {
    pub progress: Progress,
    pub parameters: Box<Parameters<i16>>,
}

impl NetworkFile {
    pub fn encode(&self) -> Vec<u8> {
        let head = [self.progress.run, self.progress.epochs].into_iter().flat_map(u32::to_le_bytes);
        let numbers = self.parameters.numbers().iter().flat_map(|number| number.to_le_bytes());
        container::wrap(MAGIC, head.chain(numbers))
    }

    pub fn decode(file: &[u8]) -> Result<Self, WeightsError> {
        let body = container::open(MAGIC, file)?;
        let (run, body) = body.split_first_chunk().ok_or(WeightsError::Damaged)?;
        let (epochs, body) = body.split_first_chunk().ok_or(WeightsError::Damaged)?;
        if body.len() != size_of::<Parameters<i16>>() {
            return Err(WeightsError::Damaged);
        }
        let mut parameters = Parameters::zero();
        for (number, &bytes) in parameters.numbers_mut().iter_mut().zip(body.as_chunks().0) {
            *number = i16::from_le_bytes(bytes);
        }
        let greatest = parameters.numbers().iter().map(|number| number.unsigned_abs()).max();
        if greatest > Some(scale::LIMIT as u16) {
            return Err(WeightsError::OutOfRange);
        }
        let (run, epochs) = (u32::from_le_bytes(*run), u32::from_le_bytes(*epochs));
        Ok(Self { progress: Progress { run, epochs }, parameters })
    }
}
