//! The container of every weights file: a magic, a version, the body and a CRC-32.

const VERSION: u8 = 1;

/// Why a weights file was refused.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum WeightsError {
    #[error("this is not a weights file from `inarow train`")]
    Foreign,
    #[error("the weights have format version {0}, which needs a newer inarow")]
    Newer(u8),
    #[error("the weights are damaged or cut short")]
    Damaged,
    #[error("a weight is out of range")]
    OutOfRange,
}

pub fn wrap(magic: &[u8; 3], body: impl Iterator<Item = u8>) -> Vec<u8> {
    let mut file: Vec<u8> = magic.iter().copied().chain([VERSION]).chain(body).collect();
    file.extend(crc32fast::hash(&file).to_le_bytes());
    file
}

/// The body, if the magic, the version and the checksum are right.
pub fn open<'a>(magic: &[u8; 3], file: &'a [u8]) -> Result<&'a [u8], WeightsError> {
    match file.strip_prefix(magic).ok_or(WeightsError::Foreign)? {
        [version, ..] if *version > VERSION => Err(WeightsError::Newer(*version)),
        [VERSION, body @ .., a, b, c, d]
            if crc32fast::hash(&file[..file.len() - 4]).to_le_bytes() == [*a, *b, *c, *d] =>
        {
            Ok(body)
        }
        _ => Err(WeightsError::Damaged),
    }
}
