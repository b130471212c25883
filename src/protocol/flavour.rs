//! The two dialects that share Gomocup's commands.

use super::axes::Axes;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flavour {
    Gomocup,
    Yixin,
}

impl Flavour {
    pub fn axes(self) -> Axes {
        match self {
            Self::Gomocup => Axes::ColumnFirst,
            Self::Yixin => Axes::RowFirst,
        }
    }
}
