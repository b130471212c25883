//! The native half of the Python package. `inarow/_native.pyi` has its types.

mod book;
mod errors;
mod game;
mod searcher;
mod training;
mod tree;
mod values;

use pyo3::prelude::*;

#[pymodule]
mod _native {
    use std::ffi::OsString;
    use std::process::ExitCode;

    use pyo3::prelude::*;

    #[pymodule_export]
    use crate::{
        book::Book,
        game::Game,
        searcher::Searcher,
        training::training,
        tree::{File, Tree, write},
    };

    /// Runs the `inarow` program, and returns its status.
    #[pyfunction]
    fn main(py: Python, program: std::path::PathBuf, arguments: Vec<OsString>) -> u8 {
        let status =
            py.detach(|| inarow::cli_main(inarow::CliLaunch { program: Ok(program), arguments }));
        (0..=u8::MAX).find(|&code| ExitCode::from(code) == status).unwrap_or(1)
    }
}
