//! The file that holds a proof; `docs/proofs.md` describes it. The solver writes it and `verify`
//! reads it, and they have nothing else in common but the rules.

mod format;
mod read;
mod write;

pub use self::format::{Claim, Goal, Step};
pub use self::read::{CertificateError, Reader};
pub use self::write::Writer;
