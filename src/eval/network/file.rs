//! The network's file, which `docs/network.md` describes.

use nom::Parser;
use nom::number::complete::le_u32;

use super::parameters::Parameters;
use super::shape::NetworkShape;
use crate::eval::container::{self, WeightsError};

pub const MAGIC: &[u8; 3] = b"inN";
const VERSION: u8 = 2;

/// Which training wrote a file, and how far it had come.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Progress {
    /// A checksum of all that the training was given.
    pub run: u32,
    pub epochs: u32,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct NetworkFile {
    pub progress: Progress,
    pub parameters: Parameters,
}

impl NetworkFile {
    pub fn built_in() -> Self {
        Self::decode(include_bytes!("../weights/network.bin"))
            .expect("the built-in network is whole")
    }

    pub fn encode(&self) -> Vec<u8> {
        let progress =
            [self.progress.run, self.progress.epochs].into_iter().flat_map(u32::to_le_bytes);
        let numbers = self.parameters.numbers.iter().flat_map(|number| number.to_le_bytes());
        let body = self.parameters.shape.to_bytes().into_iter().chain(progress).chain(numbers);
        container::wrap(MAGIC, VERSION, body)
    }

    pub fn decode(file: &[u8]) -> Result<Self, WeightsError> {
        let (body, shape) = match container::open(MAGIC, VERSION, file)? {
            (1, body) => (body, NetworkShape::VERSION_1),
            (_, body) => NetworkShape::parse(body).map_err(|_| WeightsError::Shape)?,
        };
        let progress: nom::IResult<_, _> = (le_u32, le_u32).parse(body);
        let (body, (run, epochs)) = progress.map_err(|_| WeightsError::Damaged)?;
        if body.len() != shape.parameter_count() * size_of::<i16>() {
            return Err(WeightsError::Damaged);
        }
        let numbers = body.as_chunks().0.iter().copied().map(i16::from_le_bytes).collect();
        let parameters = Parameters { shape, numbers };
        if !parameters.is_in_range() {
            return Err(WeightsError::OutOfRange);
        }
        Ok(Self { progress: Progress { run, epochs }, parameters })
    }
}
