//! The file that holds a proof; `docs/proofs.md` describes it. The solver writes it and `verify`
//! reads it, and they have nothing else in common but the rules.

mod container;
mod error;
mod format;
mod read;
mod write;

pub use self::container::{Container, PartBytes};
pub use self::error::CertificateError;
pub use self::format::{Claim, Goal, MAX_PARTS, MAX_ZONES, Step, Version};
pub use self::read::Reader;
pub use self::write::{PartWriter, Writer};
