//! The flags that give a network's shape.

use anyhow::{Result, ensure};
use clap::Args;

use crate::eval::network::NetworkShape;

#[derive(Args)]
pub struct ShapeFlags {
    /// The network's channels for each side: 32, 48 or 64 [default: as the built-in network]
    #[arg(long, value_name = "N")]
    channels: Option<usize>,
    /// The network's hidden units: 32 or 64 [default: as the built-in network]
    #[arg(long, value_name = "N")]
    hidden: Option<usize>,
    /// Whether 16 of the channels pass through a 3x3 convolution [default: as the built-in network]
    #[arg(long, value_name = "true|false", hide_possible_values = true)]
    convolution: Option<bool>,
    /// Whether the network predicts draws, and so learns values from drawn games [default: as the built-in network]
    #[arg(long, value_name = "true|false", hide_possible_values = true)]
    draw_head: Option<bool>,
    /// Whether the network also learns corrections to the tables' weights [default: as the built-in network]
    #[arg(long, value_name = "true|false", hide_possible_values = true)]
    table_corrections: Option<bool>,
}

impl ShapeFlags {
    /// `default`, with what the flags say.
    pub fn apply(&self, default: NetworkShape) -> Result<NetworkShape> {
        let shape = NetworkShape {
            channels: self.channels.unwrap_or(default.channels),
            hidden: self.hidden.unwrap_or(default.hidden),
            convolution: self.convolution.unwrap_or(default.convolution),
            draw_head: self.draw_head.unwrap_or(default.draw_head),
            table_corrections: self.table_corrections.unwrap_or(default.table_corrections),
        };
        ensure!(
            shape.is_supported(),
            "a network has 32, 48 or 64 channels, and 32 or 64 hidden units"
        );
        Ok(shape)
    }
}
