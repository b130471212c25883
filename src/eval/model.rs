//! Which pattern tables and which network evaluate a game.

use std::sync::{Arc, LazyLock};

use super::container::WeightsError;
use super::network::{self, Network, Parameters};
use super::tables::Tables;
use crate::game::Rules;
use crate::threat::ShapeTables;

/// The network is used only for this k.
pub const NETWORK_K: usize = 5;

static BUILT_IN_NETWORK: LazyLock<Arc<Network>> =
    LazyLock::new(|| Arc::new(Network::new(&Parameters::built_in())));

/// The weights for one rule and k.
pub struct Weights {
    /// The plain tables. A network's corrections are valid only together with that network.
    pub tables: Tables,
    /// The network, and the tables with its corrections.
    pub network: Option<(Arc<Network>, Tables)>,
}

/// Where weights come from.
#[derive(Clone, Default)]
pub enum WeightSource {
    #[default]
    BuiltIn,
    /// The user's tables, for every game. The network is left out, because it was trained to
    /// correct the built-in tables.
    Tables(Tables),
    /// The user's network, with the built-in tables.
    Network(Arc<Network>),
}

impl WeightSource {
    pub fn network(parameters: &Parameters) -> Self {
        Self::Network(Arc::new(Network::new(parameters)))
    }

    /// Reads a network file or a tables file.
    pub fn decode(file: &[u8]) -> Result<Self, WeightsError> {
        Ok(if file.starts_with(network::MAGIC) {
            Self::network(&Parameters::decode(file)?)
        } else {
            Self::Tables(Tables::decode(file)?)
        })
    }

    pub fn weights(&self, rules: Rules) -> Weights {
        let network = match self {
            Self::Tables(tables) => return Weights { tables: tables.clone(), network: None },
            _ if rules.k() != NETWORK_K => None,
            Self::BuiltIn => Some(&*BUILT_IN_NETWORK),
            Self::Network(network) => Some(network),
        };
        let tables = Tables::for_rules(rules);
        let network = network.map(|it| (it.clone(), it.correct(&tables, rules.rule())));
        Weights { tables, network }
    }
}

/// All the tables and weights that a search needs for one rule and k.
pub struct Model {
    pub shape_tables: ShapeTables,
    pub weights: Weights,
}

/// Keeps the models of the last few rules, because each takes milliseconds to build.
#[derive(Default)]
pub struct ModelCache {
    source: WeightSource,
    /// The most recently used comes last.
    models: Vec<Model>,
}

impl ModelCache {
    const CAPACITY: usize = 6;

    pub fn new(source: WeightSource) -> Self {
        Self { source, models: Vec::new() }
    }

    pub fn get(&mut self, rules: Rules) -> &Model {
        let model = match self.models.iter().position(|model| model.shape_tables.serves(rules)) {
            Some(index) => self.models.remove(index),
            None => {
                Model { shape_tables: ShapeTables::new(rules), weights: self.source.weights(rules) }
            }
        };
        if self.models.len() == Self::CAPACITY {
            self.models.remove(0);
        }
        self.models.push(model);
        &self.models[self.models.len() - 1]
    }
}
