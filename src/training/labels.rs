//! Samples from the engine's own play: its games, and the positions in its search trees.

use std::collections::HashSet;
use std::ops::Range;
use std::path::Path;

use anyhow::{Result, ensure};

use super::sample::Sample;
use super::tactics::{board_of, search, searcher_for, vcf};
use crate::engine::Rng;
use crate::eval::network::Parameters;
use crate::eval::{ModelCache, NETWORK_K, WeightSource};
use crate::game::{Cell, Game, Outcome, Position, Rules};
use crate::search::Searcher;
use crate::threat::Board;
use crate::tools::openings::{self, Balance};
use crate::tools::selfplay::{self, Adjudicator, Origin, PlayedGame, engine_for, in_rotation};
use crate::tools::train::targets::{self, Target, candidates};

/// How many positions are taken from each search tree, besides its root.
const POSITIONS_PER_TREE: usize = 8;
/// Sampling ends at this many stones, or long drawn games would supply most of the positions.
const MAX_STONES: usize = 70;
const VCF_FOURS: u32 = 20;

/// The samples of the games in a self-play file.
pub fn stored_games(path: &Path) -> Result<Vec<Sample>> {
    let (mut samples, mut is_foreign) = (Vec::new(), false);
    selfplay::read(&[path], |game| match game.origin.rules.k() {
        NETWORK_K => add_game(&game, &mut samples),
        _ => is_foreign = true,
    })?;
    ensure!(!is_foreign, "{}: a network is for k = {NETWORK_K}", path.display());
    Ok(samples)
}

/// The samples of new games of `network` against itself.
pub fn engine_games(
    network: &Parameters,
    rotation: &[Rules],
    numbers: Range<u64>,
    nodes: u32,
    seed: u64,
) -> Result<Vec<Sample>> {
    let (mut engine, mut samples) =
        (engine_for(nodes, &WeightSource::network(network))?, Vec::new());
    for number in numbers {
        let rules = in_rotation(rotation, number);
        add_game(
            &selfplay::play(&mut engine, Origin { rules, nodes, seed, number })?,
            &mut samples,
        );
    }
    Ok(samples)
}

fn add_game(game: &PlayedGame, samples: &mut Vec<Sample>) {
    let mut board = board_of(&Position::new(game.origin.rules));
    targets::replay(game, &mut board, |board, Target { win_probability, best }| {
        // A drawn game's long run of level scores would teach the network to dismiss threats.
        let value = win_probability.filter(|_| game.outcome != Outcome::Draw);
        let policy = Vec::from_iter(best.map(|cell| (cell, 1.0)));
        if value.is_some() || !policy.is_empty() {
            let unlabelled = Sample::unlabelled(board.position(), board.recent_moves());
            samples.push(Sample { value, policy, ..unlabelled });
        }
    });
}

/// Positions from the search trees of `network`'s self-play, for the teacher to label. The network
/// mostly evaluates such positions, and games contain few of them.
pub fn tree_positions(
    network: &Parameters,
    rotation: &[Rules],
    numbers: Range<u64>,
    nodes: u32,
    seed: u64,
) -> Result<Vec<Sample>> {
    let source = WeightSource::network(network);
    let (mut engine, mut models) = (engine_for(nodes, &source)?, ModelCache::new(source));
    let (mut searcher, mut samples) = (searcher_for(nodes), Vec::new());
    for number in numbers {
        let (rules, mut rng) = (in_rotation(rotation, number), Rng::for_job(seed, number));
        let mut game =
            openings::generate(&mut engine, rules, Balance::for_self_play(nodes), &mut rng)?;
        let mut adjudicator = Adjudicator::default();
        while game.moves().len() < MAX_STONES {
            searcher.clear();
            let Some(best) = search(&mut searcher, models.get(rules), &game, nodes)? else { break };
            let (mut board, mut lines) = (board_of(game.position()), Vec::new());
            add_evaluated_lines(&searcher, &mut board, &mut HashSet::new(), &mut lines);
            // In a small tree the same few positions would count for too much.
            let count = POSITIONS_PER_TREE.min(lines.len() / 8);
            samples.extend(sample_after(&game, &[]));
            for line in rng.sample(lines, count) {
                samples.extend(sample_after(&game, &line));
            }
            game.play(best.pv[0])?;
            if adjudicator.after(&game, best.score).is_some() {
                break;
            }
        }
    }
    Ok(samples)
}

/// Adds to `lines` the moves from `board` to each position that the last search evaluated.
fn add_evaluated_lines(
    searcher: &Searcher,
    board: &mut Board,
    seen: &mut HashSet<u64>,
    lines: &mut Vec<Vec<Cell>>,
) {
    let cells = match board.faces_four() {
        true => board.blocks().into_iter().collect(),
        false => board.nearby_cells::<2, 3>(),
    };
    for cell in cells.iter() {
        let (key, is_four) = (board.key_after(cell), board.makes_four(cell, board.turn()));
        let hit = searcher.was_expanded(key);
        // The table keeps no position that faces a four, so the walk looks past the block.
        if (hit.is_some() || is_four && !board.faces_four()) && seen.insert(key) {
            board.make(cell);
            if hit.is_some() {
                lines.push((0..board.ply()).filter_map(|ply| board.move_at(ply).cell()).collect());
            }
            if hit != Some(false) {
                add_evaluated_lines(searcher, board, seen, lines);
            }
            board.undo();
        }
    }
}

/// The position after `line`, unless it has nothing to teach. Only a VCF gives it a label.
fn sample_after(game: &Game, line: &[Cell]) -> Option<Sample> {
    let mut game = game.clone();
    for &cell in line {
        // A position may be in the table although this order of its moves is forbidden.
        game.play(cell).ok()?;
    }
    let mut board = board_of(game.position());
    if board.quick_win().is_some() || board.faces_four() || candidates(&board).is_empty() {
        return None;
    }
    let policy = Vec::from_iter(vcf(&mut board, VCF_FOURS).map(|four| (four, 1.0)));
    Some(Sample { policy, ..Sample::unlabelled(game.position(), game.recent_moves()) })
}
