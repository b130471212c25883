//! `inarow._native.training`, which the package in `training/` uses. It is not part of the API.
//!
//! Arrays are passed as bytes in native byte order. A network is passed as the bytes of its file.

use pyo3::prelude::*;

#[pymodule]
pub mod training {
    use std::collections::HashMap;
    use std::fmt::Display;
    use std::path::PathBuf;
    use std::sync::Mutex;

    use bytemuck::{Pod, cast_slice, pod_collect_to_vec};
    use inarow::Rules;
    use inarow::training::{self, Batch, NETWORK_K, Opponent, Parameters, Sample};
    use pyo3::exceptions::PyValueError;
    use pyo3::prelude::*;
    use pyo3::types::PyByteArray;

    use crate::errors::lock;

    type Array<'py> = Bound<'py, PyByteArray>;
    /// A half-open range of game numbers.
    type Numbers = (u64, u64);

    fn refusal(cause: impl Display) -> PyErr {
        PyValueError::new_err(format!("{cause:#}"))
    }

    fn array<'py>(py: Python<'py>, numbers: &[impl Pod]) -> Array<'py> {
        PyByteArray::new(py, cast_slice(numbers))
    }

    /// Runs `make` without the GIL.
    fn samples<E: Display + Send>(
        py: Python<'_>,
        make: impl FnOnce() -> Result<Vec<Sample>, E> + Send,
    ) -> PyResult<Array<'_>> {
        let words =
            py.detach(|| make().map(|it| Vec::from_iter(it.iter().flat_map(Sample::encode))));
        Ok(array(py, &words.map_err(refusal)?))
    }

    fn parameters(network: &[u8]) -> PyResult<Parameters> {
        Parameters::decode(network).map_err(refusal)
    }

    fn rotation(games: &[String]) -> PyResult<Vec<Rules>> {
        if games.is_empty() {
            return Err(refusal("there is no game to play"));
        }
        let rules = |game: &String| match game.parse::<Rules>().map_err(refusal)? {
            rules if rules.k() == NETWORK_K => Ok(rules),
            _ => Err(refusal(format_args!("{game}: a network is for k = {NETWORK_K}"))),
        };
        games.iter().map(rules).collect()
    }

    #[pyfunction]
    fn board_size(game: String) -> PyResult<(usize, usize)> {
        rotation(&[game]).map(|rules| (rules[0].rows(), rules[0].cols()))
    }

    #[pyfunction]
    fn constants() -> HashMap<&'static str, i32> {
        training::constants().into_iter().collect()
    }

    #[pyfunction]
    fn line_patterns() -> Vec<[usize; 4]> {
        training::line_patterns()
    }

    #[pyfunction]
    fn shape_counts() -> Vec<[usize; 16]> {
        training::shape_counts()
    }

    #[pyfunction]
    fn built_in_network() -> Vec<u8> {
        Parameters::built_in().encode()
    }

    #[pyfunction]
    fn decode_network<'py>(py: Python<'py>, network: &[u8]) -> PyResult<(usize, Array<'py>)> {
        parameters(network).map(|it| (it.channels, array(py, &it.numbers)))
    }

    #[pyfunction]
    fn encode_network(channels: usize, numbers: &[u8]) -> PyResult<Vec<u8>> {
        let network = Parameters { channels, numbers: pod_collect_to_vec(numbers) }.encode();
        parameters(&network).map(|_| network)
    }

    #[pyfunction]
    fn batch<'py>(
        py: Python<'py>,
        samples: &[u8],
        seed: Option<u64>,
    ) -> PyResult<(Array<'py>, Array<'py>)> {
        let batch =
            py.detach(|| Batch::new(&pod_collect_to_vec(samples), seed)).map_err(refusal)?;
        Ok((array(py, &batch.cells), array(py, &batch.positions)))
    }

    #[pyfunction]
    fn evaluate(network: &[u8], samples: &[u8]) -> PyResult<Vec<Vec<i32>>> {
        training::evaluate(&parameters(network)?, &pod_collect_to_vec(samples)).map_err(refusal)
    }

    #[pyfunction]
    fn stored_games(py: Python<'_>, path: PathBuf) -> PyResult<Array<'_>> {
        samples(py, || training::stored_games(&path))
    }

    #[pyfunction]
    fn self_play<'py>(
        py: Python<'py>,
        network: &[u8],
        games: Vec<String>,
        numbers: Numbers,
        nodes: u32,
        seed: u64,
        for_teacher: bool,
    ) -> PyResult<Array<'py>> {
        let (network, rotation) = (parameters(network)?, rotation(&games)?);
        let play = if for_teacher { training::tree_positions } else { training::engine_games };
        samples(py, || play(&network, &rotation, numbers.0..numbers.1, nodes, seed))
    }

    #[pyfunction]
    fn gate(
        py: Python<'_>,
        candidate: &[u8],
        best: &[u8],
        games: Vec<String>,
        numbers: Numbers,
        nodes: u32,
        seed: u64,
    ) -> PyResult<Vec<usize>> {
        let (networks, rotation) =
            ([&parameters(candidate)?, &parameters(best)?], rotation(&games)?);
        py.detach(|| training::gate(networks, &rotation, numbers.0..numbers.1, nodes, seed))
            .map_err(refusal)
    }

    #[pyfunction]
    fn elo(pairs: [u32; 5]) -> (f64, f64) {
        training::elo(pairs)
    }

    #[pyclass(frozen)]
    struct Pool(Mutex<training::Pool>);

    #[pymethods]
    impl Pool {
        #[new]
        fn new(
            py: Python<'_>,
            games: Vec<String>,
            count: usize,
            simulations: u32,
            engine_nodes: Option<u32>,
            seed: u64,
        ) -> PyResult<Self> {
            let (rotation, opponent) =
                (rotation(&games)?, engine_nodes.map_or(Opponent::Itself, Opponent::Engine));
            let pool =
                py.detach(|| training::Pool::new(&rotation, count, simulations, opponent, seed));
            Ok(Self(Mutex::new(pool.map_err(refusal)?)))
        }

        fn step<'py>(&self, py: Python<'py>, answers: &[u8]) -> PyResult<Array<'py>> {
            let pool = &mut *lock(&self.0)?;
            let leaves = py.detach(|| pool.step(&pod_collect_to_vec(answers)));
            Ok(array(py, &leaves.map_err(refusal)?))
        }

        fn finished_games(&self) -> PyResult<usize> {
            Ok(lock(&self.0)?.finished_games())
        }

        fn take_samples<'py>(&self, py: Python<'py>) -> PyResult<Array<'py>> {
            let taken = lock(&self.0)?.take_samples();
            samples(py, || Ok::<_, String>(taken))
        }

        fn result(&self) -> PyResult<Option<Vec<usize>>> {
            Ok(lock(&self.0)?.result())
        }
    }
}
