//! The guided search, which proves wins by relevance zones. Start reading at [`prover`].

mod hints;
mod prover;
mod vcf;

pub use self::prover::Prover;
