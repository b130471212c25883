//! Why a file cannot be read as a certificate.

use std::io;

use crate::game::RulesError;

/// Why a file cannot be read as a certificate.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum CertificateError {
    /// The bytes are of another format.
    #[error("this is not a certificate")]
    Foreign,
    /// A newer release wrote it.
    #[error("the certificate is of a version that this inarow does not know; get a newer one")]
    Version,
    /// Its checksum is wrong.
    #[error("the file is damaged or cut short: its checksum is wrong")]
    Checksum,
    /// Steps are missing.
    #[error("the proof breaks off")]
    Short,
    /// Steps are left over.
    #[error("the proof is followed by more data")]
    Long,
    /// A number is out of range for the thing named.
    #[error("the certificate holds a number that is no {0}")]
    Number(&'static str),
    /// Its game does not exist.
    #[error("the certificate names no game: {0}")]
    Rules(#[from] RulesError),
    /// The reader failed.
    #[error(transparent)]
    Io(#[from] io::Error),
}
