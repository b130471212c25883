//! Twins are two spots that lie on the same lines. A defender who only blocks answers one with the
//! other, so those lines can be dropped, which often makes more twins.

use super::bits::Bits;
use super::web::{self, Line, Spot};

/// Drops from the attacker's `lines` all that twins block, and tells `paired` of each pair.
pub fn drop_twins<const W: usize>(lines: &mut Vec<Line<W>>, mut paired: impl FnMut([Spot; 2])) {
    loop {
        let (crossings, mut twins) = (crossings(lines), Bits::NONE);
        for run in lines.chunk_by(|a, b| (a.spots & b.spots).has_two()) {
            for line in run {
                if let Some(pair) = twins_among(line.spots - crossings - twins, run) {
                    twins |= pair.into_iter().collect();
                    paired(pair);
                }
            }
        }
        if twins.is_empty() {
            return;
        }
        web::remove(lines, twins);
    }
}

/// The spots that lie in more than one run of overlapping lines, and so have no twin.
fn crossings<const W: usize>(lines: &[Line<W>]) -> Bits<W> {
    let [mut crossings, mut earlier, mut run, mut last] = [Bits::NONE; 4];
    for line in lines {
        let goes_on = (line.spots & last).has_two();
        earlier |= if goes_on { Bits::NONE } else { run };
        run = line.spots | if goes_on { run } else { Bits::NONE };
        crossings |= earlier & line.spots;
        last = line.spots;
    }
    crossings
}

/// Two neighbours among `spots` that are on the same ones of `lines`.
fn twins_among<const W: usize>(mut spots: Bits<W>, lines: &[Line<W>]) -> Option<[Spot; 2]> {
    let mut first = spots.next()?;
    spots.find_map(|second| {
        let pair = [std::mem::replace(&mut first, second), second];
        lines.iter().all(|it| it.spots.has(pair[0]) == it.spots.has(pair[1])).then_some(pair)
    })
}
