//! The engine's options, for dialects that pass them on by name.

use anyhow::{Result, anyhow};

use super::native::{Setting, Style};
use crate::engine::Engine;

/// Does what the native `set` does.
pub fn set(engine: &mut Engine, name: &str, value: &str) -> Result<()> {
    let setting = Setting::parse(name, value.trim());
    let applied = setting.and_then(|setting| setting.apply(engine, &mut Style::default()));
    applied.map_err(|error| anyhow!(error.message))
}

/// A count as it was written. One that does not fit the type is outside every range, and stays so.
pub fn count(number: i128) -> usize {
    usize::try_from(number.max(0)).unwrap_or(usize::MAX)
}
