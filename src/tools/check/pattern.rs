//! Matching and diffing expected lines, which may contain wildcards, against actual ones.

/// Matches any text within a line.
pub const ANY_TEXT: &str = "[..]";
/// On a line of its own, matches any number of lines.
pub const ANY_LINES: &str = "...";

/// If the diff table would be larger than this, the whole reply is replaced.
const MAX_PAIRS: usize = 10_000_000;

/// One edit of a diff from the expected lines to the actual ones, each given by its index.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Edit {
    Keep(usize),
    Remove(usize),
    Add(usize),
}

pub fn lines_match(patterns: &[&str], lines: &[&str]) -> bool {
    let pieces: Vec<_> = patterns.split(|&pattern| pattern == ANY_LINES).collect();
    pieces_match(&pieces, lines, |pattern, line| line_matches(pattern, line))
}

fn line_matches(pattern: &str, line: &str) -> bool {
    let pieces: Vec<_> = pattern.split(ANY_TEXT).map(str::as_bytes).collect();
    pieces_match(&pieces, line.as_bytes(), u8::eq)
}

/// Whether `items` consists of `pieces` with anything between them. The earliest match of a piece
/// is always at least as good as a later one, so no backtracking is needed.
fn pieces_match<T>(pieces: &[&[T]], mut items: &[T], fits: impl Fn(&T, &T) -> bool) -> bool {
    let starts_with = |items: &[T], piece: &[T]| {
        items.len() >= piece.len() && piece.iter().zip(items).all(|(part, item)| fits(part, item))
    };
    for (index, piece) in pieces.iter().enumerate() {
        let Some(spare) = items.len().checked_sub(piece.len()) else { return false };
        let earliest = if index + 1 == pieces.len() { spare } else { 0 };
        let latest = if index == 0 { 0 } else { spare };
        match (earliest..=latest).find(|&start| starts_with(&items[start..], piece)) {
            Some(start) => items = &items[start + piece.len()..],
            None => return false,
        }
    }
    true
}

/// A longest-common-subsequence diff that keeps as many `patterns` as possible. On a tie it prefers
/// replacing a pattern with a line, so that `...` does not swallow the changed line.
pub fn align(patterns: &[&str], lines: &[&str]) -> Vec<Edit> {
    let (height, width) = (patterns.len(), lines.len());
    if lines_match(patterns, lines) {
        return (0..height).map(Edit::Keep).collect();
    } else if height * width > MAX_PAIRS {
        return (0..height).map(Edit::Remove).chain((0..width).map(Edit::Add)).collect();
    }
    // The score for pairing two lines: one kept pattern outweighs any number of replaced ones.
    let worth = |row: usize, col: usize| match line_matches(patterns[row], lines[col]) {
        true => height.min(width) + 1,
        false => 1,
    };
    let mut best = vec![vec![0; width + 1]; height + 1];
    for row in (0..height).rev() {
        for col in (0..width).rev() {
            let paired = (patterns[row] != ANY_LINES).then(|| worth(row, col));
            let paired = paired.map_or(0, |worth| worth + best[row + 1][col + 1]);
            best[row][col] = paired.max(best[row + 1][col]).max(best[row][col + 1]);
        }
    }

    let (mut edits, mut col) = (Vec::new(), 0);
    for (row, &pattern) in patterns.iter().enumerate() {
        let may_skip = |col: usize| col < width && best[row][col + 1] == best[row][col];
        if pattern == ANY_LINES {
            edits.push(Edit::Keep(row));
            while may_skip(col) {
                col += 1;
            }
            continue;
        }
        let may_pair =
            |col| col < width && best[row][col] == worth(row, col) + best[row + 1][col + 1];
        while !may_pair(col) && may_skip(col) {
            edits.push(Edit::Add(col));
            col += 1;
        }
        match may_pair(col) {
            true if line_matches(pattern, lines[col]) => edits.push(Edit::Keep(row)),
            true => edits.extend([Edit::Remove(row), Edit::Add(col)]),
            false => {
                edits.push(Edit::Remove(row));
                continue;
            }
        }
        col += 1;
    }
    edits.extend((col..width).map(Edit::Add));
    edits
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::sample::select;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn edited<'a>(patterns: &[&'a str], lines: &[&'a str]) -> Vec<&'a str> {
        let result = |edit| match edit {
            Edit::Keep(index) => Some(patterns[index]),
            Edit::Remove(_) => None,
            Edit::Add(index) => Some(lines[index]),
        };
        align(patterns, lines).into_iter().filter_map(result).collect()
    }

    #[test]
    fn wildcards_stand_for_any_text() {
        for (pattern, line) in [("[..]", ""), ("a[..]a", "aa"), ("[..]b[..]b", "ébab")] {
            assert!(line_matches(pattern, line), "{pattern} {line}");
        }
        for (pattern, line) in [("a", "aa"), ("a[..]a", "a"), ("b[..]", "ab"), ("[..]a", "ab")] {
            assert!(!line_matches(pattern, line), "{pattern} {line}");
        }
    }

    #[test]
    fn a_changed_line_is_replaced_and_wildcards_that_match_stay() {
        assert_eq!(edited(&["...", "b 1", "ok"], &["i", "i", "b 2", "ok"]), ["...", "b 2", "ok"]);
        assert_eq!(edited(&["a[..]", "b"], &["x", "a1"]), ["x", "a[..]"]);
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 2000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

        #[test]
        fn edited_patterns_match(
            patterns in prop::collection::vec(select(&["a", "b", "a[..]", "..."][..]), 0..6),
            lines in prop::collection::vec(select(&["a", "b", "ab", "c"][..]), 0..6),
        ) {
            prop_assert!(lines_match(&edited(&patterns, &lines), &lines));
        }
    }
}
