//! `inarow gui`: a server on loopback for the page in `bindings/page`, with an engine for each tab.

mod assets;
mod guard;
mod server;
mod tab;

pub use server::serve;
