//! Labels, and game information ("facts") such as the event and the date. The tree stores both as
//! SGF properties, whatever the file's format.

use super::properties;
use super::tree::{GameTree, NodeId, ROOT};
use crate::game::Cell;

/// Our property for facts that have no standard SGF property: `KX[name:value]`.
pub const OTHER: &str = "KX";

/// Whether `value` is more than a placeholder such as `?`.
fn is_known(value: &str) -> bool {
    !matches!(value.trim(), "" | "?" | "-")
}

/// Appends the property to `properties`, if its value is known.
pub fn add(properties: &mut String, name: &str, value: &str) {
    if is_known(value) {
        properties.extend([name, "[", &properties::escaped(value.trim()), "]"]);
    }
}

/// Appends the known `facts`, each a name and a value, as one [`OTHER`] property.
pub fn add_others<'a>(properties: &mut String, facts: impl IntoIterator<Item = (&'a str, String)>) {
    let mut name = OTHER;
    for (key, value) in facts.into_iter().filter(|(_, value)| is_known(value)) {
        add(properties, std::mem::take(&mut name), &format!("{key}:{}", value.trim()));
    }
}

/// The values of the root's property `name`.
pub fn values<'a>(tree: &'a GameTree, name: &'a str) -> impl Iterator<Item = String> {
    properties::values_of(tree.node(ROOT).properties(), name).map(properties::unescaped)
}

pub fn get(tree: &GameTree, name: &str) -> Option<String> {
    values(tree, name).next()
}

impl GameTree {
    /// The labels that the record puts on the current position.
    pub fn labels(&self) -> impl Iterator<Item = (Cell, String)> {
        self.labels_at(self.current())
    }

    pub fn labels_at(&self, id: NodeId) -> impl Iterator<Item = (Cell, String)> {
        let labels = properties::labels(self.node(id).properties());
        labels.flat_map(|(points, text)| {
            properties::cells(points).map(move |cell| (cell, properties::unescaped(text)))
        })
    }

    /// Labels a cell of the current position. Empty `text` removes the label.
    pub fn set_label(&mut self, cell: Cell, text: &str) {
        let (mut properties, mut name) = (String::new(), "LB");
        properties::parse(self.node(self.current()).properties())
            .filter(|property| property.name() != "LB")
            .for_each(|property| property.write(&mut properties));
        let others = self.labels().filter(|&(other, _)| other != cell);
        for (cell, text) in others.chain((!text.is_empty()).then(|| (cell, text.to_owned()))) {
            let (point, text) = (properties::cell_value(cell), properties::escaped(&text));
            properties.extend([std::mem::take(&mut name), "[", &point, ":", &text, "]"]);
        }
        self.set_properties(&properties);
    }
}
