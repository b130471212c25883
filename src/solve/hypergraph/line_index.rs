//! Numbers the root's empty cells as vertices, builds hypergraphs from positions, and hashes them.

use std::array;

use super::bit_set::BitSet;
use super::graph::{self, Edge, Hypergraph, Vertex};
use crate::game::{Cell, Color, DIRECTIONS, Position, Symmetry};
use crate::solve::transposition::{Key, KeyStream};

/// k cells in a row that at least one side can still fill at the root.
struct Window<const W: usize> {
    vertices: BitSet<W>,
    /// The colour of its stones at the root, if it has any.
    owner: Option<Color>,
    /// The cells just beyond its two ends.
    beyond: [Option<Cell>; 2],
}

/// A vertex's three Zobrist keys: as an end of an attacker's edge, as an end of a defender's edge,
/// and as a member of any edge.
type VertexKeys = [Key; 3];

/// Valid for one root and all positions that follow from it.
pub struct LineIndex<const W: usize> {
    cells: Vec<Cell>,
    windows: Vec<Window<W>>,
    /// Indexed by symmetry of the root, then by vertex: the keys of that vertex's image.
    keys: Vec<Vec<VertexKeys>>,
    /// For each vertex, 16 bits of each image's key, used to choose a canonical symmetry cheaply.
    marks: Vec<[u16; Symmetry::MAX_COUNT]>,
}

impl<const W: usize> LineIndex<W> {
    pub fn new(root: &Position) -> Self {
        let cells: Vec<Cell> = root.empty_cells().collect();
        let vertex_of = |cell: Cell| cells.binary_search(&cell).ok();
        let mut stream = KeyStream::Edges.keys();
        let mut draw = || stream.next().expect("the stream is infinite");
        let plain: Vec<VertexKeys> = cells.iter().map(|_| array::from_fn(|_| draw())).collect();
        let images = |symmetry: Symmetry| {
            let vertices = cells.iter().filter_map(|&cell| vertex_of(symmetry.image(cell)));
            vertices.map(|vertex| plain[vertex]).collect()
        };
        let keys: Vec<Vec<VertexKeys>> = Symmetry::of(root).map(images).collect();
        let mark = |vertex: Vertex| array::from_fn(|it| keys[it % keys.len()][vertex][0] as u16);
        let marks = (0..cells.len()).map(mark).collect();
        Self { windows: windows(root, vertex_of), cells, keys, marks }
    }

    pub fn cell(&self, vertex: Vertex) -> Cell {
        self.cells[vertex]
    }

    /// Builds the hypergraph of a position that follows from the root. The defender gets edges only
    /// if `is_maker_maker`.
    pub fn build(
        &self,
        position: &Position,
        attacker: Color,
        is_maker_maker: bool,
        graph: &mut Hypergraph<W>,
    ) {
        let stones = Color::BOTH.map(|color| {
            let is_taken = |&vertex: &Vertex| position.stones(color).contains(self.cells[vertex]);
            (0..self.cells.len()).filter(is_taken).collect::<BitSet<W>>()
        });
        let (rule, k) = (position.rules().rule(), position.rules().k());
        let fill = |color: Color, edges: &mut Vec<Edge<W>>| {
            for window in &self.windows {
                if window.owner == Some(!color) || window.vertices.intersects(stones[!color]) {
                    continue;
                }
                let beyond = window.beyond.map(|cell| position.stone(cell?));
                let length = k + usize::from(beyond.contains(&Some(color)));
                if rule.wins(k, color, length, beyond == [Some(!color); 2]) {
                    let vertices = window.vertices - stones[color];
                    graph::add(edges, Edge { vertices, len: vertices.len() as u32 });
                }
            }
        };
        graph.attacker_moves = position.turn() == attacker;
        graph.attack.clear();
        graph.defence.clear();
        fill(attacker, &mut graph.attack);
        if is_maker_maker {
            fill(!attacker, &mut graph.defence);
        }
    }

    /// The hypergraph's key, which symmetric hypergraphs nearly always share. An edge is hashed by
    /// its two ends alone, since it holds every live vertex of its line between them.
    pub fn key(&self, graph: &Hypergraph<W>) -> Key {
        let keys = &self.keys[self.chosen_image(graph)];
        let (mut key, mut live): (Key, _) = (0, BitSet::NONE);
        for (side, edges) in [&graph.attack, &graph.defence].into_iter().enumerate() {
            for edge in edges {
                let [first, last] = edge.vertices.ends().map(|vertex| keys[vertex][side]);
                key = key.wrapping_add(first.wrapping_mul(last));
                live |= edge.vertices;
            }
        }
        live.fold(key, |key, vertex| key.wrapping_add(keys[vertex][2]))
    }

    fn chosen_image(&self, graph: &Hypergraph<W>) -> usize {
        if self.keys.len() == 1 {
            return 0;
        }
        let mut sums = [0u16; Symmetry::MAX_COUNT];
        for edge in &graph.attack {
            let [first, last] = edge.vertices.ends().map(|vertex| self.marks[vertex]);
            sums = array::from_fn(|it| sums[it].wrapping_add(first[it] ^ last[it]));
        }
        (0..self.keys.len()).min_by_key(|&it| sums[it]).unwrap_or(0)
    }
}

/// The windows that either side can still fill, in order along each row, column and diagonal.
fn windows<const W: usize>(
    root: &Position,
    vertex_of: impl Fn(Cell) -> Option<Vertex>,
) -> Vec<Window<W>> {
    let rules = root.rules();
    let mut windows = Vec::new();
    for step in DIRECTIONS {
        for start in rules.cells().filter(|&cell| rules.step(cell, step, -1).is_none()) {
            let straight: Vec<Cell> = (0..).map_while(|it| rules.step(start, step, it)).collect();
            for cells in straight.windows(rules.k()) {
                let holds = |color| cells.iter().any(|&cell| root.stone(cell) == Some(color));
                let mut owners = Color::BOTH.into_iter().filter(|&color| holds(color));
                let (owner, rival) = (owners.next(), owners.next());
                if rival.is_none() {
                    let vertices = cells.iter().filter_map(|&cell| vertex_of(cell)).collect();
                    let beyond = [-1, rules.k() as i32].map(|it| rules.step(cells[0], step, it));
                    windows.push(Window { vertices, owner, beyond });
                }
            }
        }
    }
    windows
}
