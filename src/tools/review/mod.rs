//! `inarow review`: the review of recorded games, as text and as a page.

mod page;
mod report;

pub use self::page::page;
pub use self::report::Report;
