//! Feature factorisation: each weight is a sum of terms that it shares with similar weights. A rare
//! shape code then gets a sensible weight from its lines and pairs of lines, while a common one has
//! enough data to differ from that.

use std::collections::HashMap;

use crate::eval::tables::features::{
    self, FEATURE_COUNT, OFFSETS, Role, STRENGTHS, Situation, THREAT_SETS, family,
};
use crate::threat::{Shape, all_shape_sets};

const ROLES: [Role; 2] = [Role::Mover, Role::Opponent];

/// Weights share a term if they agree in every field that is `Some`.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
struct Sharing {
    role: Option<Role>,
    situation: Option<Situation>,
    table: Option<usize>,
}

/// What a term is about.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Subject {
    Line(Shape),
    Family(usize),
    Lines([Shape; 2]),
    Families([usize; 2]),
    ThreeFamilies([usize; 3]),
    ShapeCode([Shape; 4]),
    /// A pair of threat kinds, possibly equal. Each is a bit index into both sides' joined sets.
    Threats(usize, usize),
    StrengthPair(usize, usize),
    Offset(usize),
    LastMoveOffset(usize, usize),
}

struct Link {
    feature: u32,
    term: u32,
    sign: f32,
}

pub struct Terms {
    ids: HashMap<(Sharing, Subject), u32>,
    links: Vec<Link>,
    tables: usize,
}

impl Terms {
    pub fn for_value(by_colour: bool) -> Self {
        let mut terms = Self::new(by_colour);
        for (role, sign) in ROLES.into_iter().zip([1.0, -1.0]) {
            // Code 0, four dead lines, also stands for an occupied cell, so its weight must be 0.
            for (code, shapes) in all_shape_sets().enumerate().skip(1) {
                let feature = features::cell(role, code);
                // Cells far from any stone count alike for both sides, so that they cancel on any board.
                let is_remote = shapes[0] < Shape::Two;
                for subject in parts(shapes) {
                    terms.share(feature, Sharing::default(), subject, sign);
                    if !is_remote {
                        terms.link(
                            feature,
                            Sharing { role: Some(role), ..Sharing::default() },
                            subject,
                        );
                    }
                }
            }
        }
        for both in 0..THREAT_SETS * THREAT_SETS {
            let feature = features::threats(both / THREAT_SETS, both % THREAT_SETS);
            // One more bit, always set, stands for having the move.
            let bits = both | (THREAT_SETS * THREAT_SETS);
            let kinds = || (0..=bits.ilog2() as usize).filter(move |kind| bits >> kind & 1 != 0);
            for (first, second) in kinds().flat_map(|first| {
                kinds().take_while(move |&it| it <= first).map(move |it| (first, it))
            }) {
                terms.link(feature, Sharing::default(), Subject::Threats(first, second));
            }
        }
        terms
    }

    pub fn for_policy(by_colour: bool) -> Self {
        let mut terms = Self::new(by_colour);
        for situation in [Situation::Free, Situation::Defending] {
            let in_situation = Sharing { situation: Some(situation), ..Sharing::default() };
            for role in ROLES {
                let sharing = Sharing { role: Some(role), ..in_situation };
                for (code, shapes) in all_shape_sets().enumerate() {
                    for subject in parts(shapes) {
                        terms.link(features::move_code(situation, role, code), sharing, subject);
                        terms.share(
                            features::move_code(situation, role, code),
                            Sharing { situation: None, ..sharing },
                            subject,
                            1.0,
                        );
                    }
                }
                for (strength, offset) in grid(STRENGTHS, OFFSETS) {
                    for subject in
                        [Subject::Offset(offset), Subject::LastMoveOffset(strength, offset)]
                    {
                        terms.link(
                            features::last_move_offset(situation, role, strength, offset),
                            sharing,
                            subject,
                        );
                    }
                }
            }
            for (mover, opponent) in grid(STRENGTHS, STRENGTHS) {
                terms.link(
                    features::strength_pair(situation, mover, opponent),
                    in_situation,
                    Subject::StrengthPair(mover, opponent),
                );
            }
        }
        terms
    }

    pub fn count(&self) -> usize {
        self.ids.len()
    }

    /// Adds up the terms' `values` into weights.
    pub fn coalesce(&self, values: &[f32]) -> Vec<f32> {
        let mut weights = vec![0.0; self.tables * FEATURE_COUNT];
        self.links.iter().for_each(|link| {
            weights[link.feature as usize] += link.sign * values[link.term as usize]
        });
        weights
    }

    /// Turns the weights' gradient into the terms' gradient.
    pub fn distribute(&self, gradient: &[f32]) -> Vec<f32> {
        let mut shares = vec![0.0; self.count()];
        self.links.iter().for_each(|link| {
            shares[link.term as usize] += link.sign * gradient[link.feature as usize]
        });
        shares
    }

    fn new(by_colour: bool) -> Self {
        Self { ids: HashMap::new(), links: Vec::new(), tables: 1 + usize::from(by_colour) }
    }

    /// Gives `feature` a separate term in each table.
    fn link(&mut self, feature: usize, sharing: Sharing, subject: Subject) {
        for table in 0..self.tables {
            self.push(
                table * FEATURE_COUNT + feature,
                (Sharing { table: Some(table), ..sharing }, subject),
                1.0,
            );
        }
    }

    /// Gives `feature` one term for all tables.
    fn share(&mut self, feature: usize, sharing: Sharing, subject: Subject, sign: f32) {
        for table in 0..self.tables {
            self.push(table * FEATURE_COUNT + feature, (sharing, subject), sign);
        }
    }

    fn push(&mut self, feature: usize, key: (Sharing, Subject), sign: f32) {
        let next = self.ids.len() as u32;
        self.links.push(Link {
            feature: feature as u32,
            term: *self.ids.entry(key).or_insert(next),
            sign,
        });
    }
}

/// The factors of a code, whose shapes come strongest first.
fn parts(shapes: [Shape; 4]) -> Vec<Subject> {
    let [a, b, c, _] = shapes;
    let mut parts = vec![Subject::ShapeCode(shapes), Subject::ThreeFamilies([a, b, c].map(family))];
    for (index, &shape) in shapes.iter().enumerate().filter(|&(_, &shape)| shape != Shape::Dead) {
        parts.extend([Subject::Line(shape), Subject::Family(family(shape))]);
        for pair in shapes[..index]
            .iter()
            .map(|&stronger| [stronger, shape])
            .filter(|pair| pair[0] >= Shape::Two)
        {
            parts.extend([Subject::Lines(pair), Subject::Families(pair.map(family))]);
        }
    }
    parts
}

fn grid(rows: usize, cols: usize) -> impl Iterator<Item = (usize, usize)> {
    (0..rows * cols).map(move |index| (index / cols, index % cols))
}
