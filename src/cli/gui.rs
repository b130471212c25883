//! `inarow gui`.

use std::num::NonZero;
use std::thread;

use anyhow::Result;
use clap::Args;

use super::flags::{self, Options};
use crate::engine::Engine;
use crate::tools::gui;

#[derive(Args)]
#[command(
    mut_arg("threads", |arg| arg.help("How many threads search: 1 to 256 [default: one for each core]")),
    mut_arg("hash", |arg| arg.default_value("128").help("The size of each tab's hash table: 1 to 65536")),
    mut_arg("strategy", |arg| arg.help("A certificate from `solve`, for an opponent that cannot be beaten")),
    mut_args(flags::hiding(&["game", "level", "seed", "coords", "stones", "format"])),
)]
pub struct Gui {
    /// Print the address without opening a browser
    #[arg(long)]
    no_open: bool,
    /// The port on 127.0.0.1 [default: 7415, or any other if that is taken]
    #[arg(long)]
    port: Option<u16>,
    #[command(flatten)]
    options: Options,
}

impl Gui {
    pub fn run(mut self) -> Result<()> {
        let cores =
            thread::available_parallelism().map_or(1, NonZero::get).min(*Engine::THREADS.end());
        self.options.threads.get_or_insert(cores.to_string());
        // Report a bad flag now, instead of when the first tab connects.
        let strategy = self.options.engine()?.0.strategy().cloned();
        // The tabs share that strategy, instead of each opening its own.
        self.options.strategy = None;
        gui::serve(self.port, !self.no_open, move || {
            let (mut engine, _) = self.options.engine()?;
            engine.set_strategy(strategy.clone());
            Ok(engine)
        })
    }
}
