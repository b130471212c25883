//! The network's file, which `docs/network.md` describes.

use super::parameters::{BANK, CONVOLVED, HEAD_COUNT, HIDDEN, MAX_BANKS, Parameters};
use crate::eval::container::{self, WeightsError};
use crate::eval::tables::features::FEATURE_COUNT;
use crate::threat::LinePattern;

pub const MAGIC: &[u8; 3] = b"inN";
const VERSION: u8 = 3;
/// Versions 1 and 2 have a training counter of this many bytes, which is skipped.
const PROGRESS_BYTES: usize = 8;

impl Parameters {
    /// The network that the program plays with.
    pub fn built_in() -> Self {
        Self::decode(include_bytes!("../weights/network.bin"))
            .expect("the built-in network is valid")
    }

    /// The network as a file of the current version.
    #[cfg(any(test, feature = "cli"))]
    pub fn encode(&self) -> Vec<u8> {
        let numbers = self.numbers.iter().flat_map(|number| number.to_le_bytes());
        let body = (self.channels as u16).to_le_bytes().into_iter().chain(numbers);
        container::wrap(MAGIC, VERSION, body)
    }

    /// Reads a file of any version.
    pub fn decode(file: &[u8]) -> Result<Self, WeightsError> {
        let parameters = match container::open(MAGIC, VERSION, file)? {
            (1, body) => OldShape::new(32, 32, 0)?.migrate(body),
            (2, &[a, b, c, d, flags, ref body @ ..]) => {
                OldShape::new(u16::from_le_bytes([a, b]), u16::from_le_bytes([c, d]), flags)?
                    .migrate(body)
            }
            (3, &[a, b, ref body @ ..]) => {
                let channels = u16::from_le_bytes([a, b]).into();
                if !(1..=MAX_BANKS).any(|banks| channels == banks * BANK + CONVOLVED) {
                    return Err(WeightsError::Shape);
                }
                (body.len() == Self::count(channels) * size_of::<i16>())
                    .then(|| Self { channels, numbers: numbers(body) })
            }
            _ => None,
        };
        let parameters = parameters.ok_or(WeightsError::Damaged)?;
        if parameters.is_in_range() { Ok(parameters) } else { Err(WeightsError::OutOfRange) }
    }
}

fn numbers(bytes: &[u8]) -> Vec<i16> {
    bytes.as_chunks().0.iter().copied().map(i16::from_le_bytes).collect()
}

/// The sizes of a network of version 1 or 2.
struct OldShape {
    plain: usize,
    convolved: usize,
    hidden: usize,
    draw_weights: usize,
    corrections: usize,
}

impl OldShape {
    fn new(channels: u16, hidden: u16, flags: u8) -> Result<Self, WeightsError> {
        if ![32, 48, 64].contains(&channels) || ![32, 64].contains(&hidden) || flags >= 8 {
            return Err(WeightsError::Shape);
        }
        let if_flag = |bit: u8, count: usize| if flags & bit == 0 { 0 } else { count };
        let (hidden, convolved) = (hidden.into(), if_flag(2, CONVOLVED));
        Ok(Self {
            plain: usize::from(channels) - convolved,
            convolved,
            hidden,
            draw_weights: if_flag(1, hidden),
            corrections: if_flag(4, FEATURE_COUNT),
        })
    }

    /// Converts to the current shape: pads with zeros, and drops any draw head. `None` if `body`
    /// has the wrong length.
    fn migrate(&self, body: &[u8]) -> Option<Parameters> {
        let old_numbers = numbers(body.get(PROGRESS_BYTES..)?);
        let (mut old, mut new) = (&old_numbers[..], Vec::new());
        let mut copy = |count: usize, padded: usize| {
            new.extend(old.split_off(..count)?.iter().chain(std::iter::repeat(&0)).take(padded));
            Some(())
        };
        let plain = self.plain.next_multiple_of(BANK);
        let side = [(self.plain, plain), (self.convolved, CONVOLVED)];
        let both_sides = || side.into_iter().chain(side);
        for _ in 0..LinePattern::COUNT {
            side.into_iter().try_for_each(|(count, padded)| copy(count, padded))?;
        }
        for _ in 0..HEAD_COUNT {
            // The last three rows: the weights of the table value input, the biases, the value
            // layer.
            for (rows, padded) in both_sides().chain([(3, 3)]) {
                (0..rows).try_for_each(|_| copy(self.hidden, HIDDEN))?;
                copy(0, (padded - rows) * HIDDEN)?;
            }
            // The last row is the policy layer's biases.
            for row in 0..=HIDDEN {
                let is_stored = usize::from(row < self.hidden || row == HIDDEN);
                both_sides().try_for_each(|(count, padded)| copy(is_stored * count, padded))?;
            }
            copy(self.draw_weights, 0)?;
            copy(self.corrections, FEATURE_COUNT)?;
        }
        (old.is_empty() && body.len().is_multiple_of(2))
            .then_some(Parameters { channels: plain + CONVOLVED, numbers: new })
    }
}
