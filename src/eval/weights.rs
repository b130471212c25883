//! Which tables and which network judge a game.

use std::sync::{Arc, LazyLock};

use super::envelope::WeightsError;
use super::network::{self, Network, NetworkFile};
use super::tables::Tables;
use crate::game::Rules;

/// The only k that a network serves.
pub const NETWORK_K: usize = 5;

static BUILT_IN_NETWORK: LazyLock<Arc<Network>> = LazyLock::new(|| {
    let file = NetworkFile::decode(include_bytes!("weights/network.bin"));
    Arc::new(Network::new(&file.expect("the built-in network is whole").parameters))
});

/// All that the evaluation knows about one rule and k.
pub struct Weights {
    pub tables: Tables,
    pub network: Option<Arc<Network>>,
}

/// Where weights come from.
#[derive(Clone, Default)]
pub enum WeightSource {
    #[default]
    BuiltIn,
    /// These for every game, and no network: it was trained to correct the built-in tables.
    Tables(Tables),
    /// In place of the built-in network.
    Network(Arc<Network>),
}

impl WeightSource {
    /// Reads a file of either kind.
    pub fn decode(file: &[u8]) -> Result<Self, WeightsError> {
        Ok(if file.starts_with(network::MAGIC) {
            Self::Network(Arc::new(Network::new(&NetworkFile::decode(file)?.parameters)))
        } else {
            Self::Tables(Tables::decode(file)?)
        })
    }

    pub fn weights(&self, rules: Rules) -> Weights {
        let network = match self {
            Self::Tables(tables) => return Weights { tables: tables.clone(), network: None },
            _ if rules.k() != NETWORK_K => None,
            Self::BuiltIn => Some(BUILT_IN_NETWORK.clone()),
            Self::Network(network) => Some(network.clone()),
        };
        Weights { tables: Tables::for_rules(rules), network }
    }
}
