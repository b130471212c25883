//! The framing of every weights file: magic bytes, a version, the body and a CRC-32.

/// Why a weights file was refused.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum WeightsError {
    /// It is another kind of file.
    #[error("this is not a weights file")]
    Foreign,
    /// It has this format version, which only a later release can read.
    #[error("the weights have format version {0}, which needs a newer inarow")]
    Newer(u8),
    /// Its checksum or its length is wrong.
    #[error("the weights are damaged or cut short")]
    Damaged,
    /// A weight could make a sum overflow.
    #[error("a weight is out of range")]
    OutOfRange,
    /// The network's layers have sizes that are not supported.
    #[error("the network has a shape that this inarow cannot run")]
    Shape,
}

#[cfg(any(test, feature = "cli"))]
pub fn wrap(magic: &[u8; 3], version: u8, body: impl Iterator<Item = u8>) -> Vec<u8> {
    let mut file: Vec<u8> = magic.iter().copied().chain([version]).chain(body).collect();
    file.extend(crc32fast::hash(&file).to_le_bytes());
    file
}

/// Checks the magic bytes, the checksum, and that the version is at most `newest`. Returns the
/// version and the body.
pub fn open<'a>(
    magic: &[u8; 3],
    newest: u8,
    file: &'a [u8],
) -> Result<(u8, &'a [u8]), WeightsError> {
    match *file.strip_prefix(magic).ok_or(WeightsError::Foreign)? {
        [version, ..] if version > newest => Err(WeightsError::Newer(version)),
        [version @ (1..), ref body @ .., a, b, c, d]
            if crc32fast::hash(&file[..file.len() - 4]).to_le_bytes() == [a, b, c, d] =>
        {
            Ok((version, body))
        }
        _ => Err(WeightsError::Damaged),
    }
}
