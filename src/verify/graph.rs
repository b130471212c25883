//! The strategies of a checked certificate, as a graph that can be read at any node. A certificate
//! itself can be read only from its start, and leaves out whatever the checker derives.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use super::stones::SHORT_FOURS;
use crate::game::Cell;

/// The offset of a node in the graph's bytes.
pub type NodeId = u32;

/// What a node says. Most kinds stand for the certificate's step of the same name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// One cell, and one child unless the move wins.
    Move,
    Pass,
    /// A child for each cell. Any other reply is dominated, or loses to a short VCF.
    Replies,
    /// A child for each cell, and perhaps one more for every other reply and for a pass.
    Defences,
    /// One child, whose cells are mapped by the symmetry with this index.
    Mirror(usize),
    Part(usize),
    Lines,
    Block,
    Potential,
    /// Two cells for each pair, and one child.
    Pairs,
    /// One cell, and a child for each component.
    Split,
    Stuck,
    Steal,
}

impl Kind {
    /// Every kind, indexed by its code in the graph.
    fn all(number: usize) -> [Self; 13] {
        use Kind::*;
        let (mirror, part) = (Mirror(number), Part(number));
        [
            Move, Pass, Replies, Defences, mirror, part, Lines, Block, Potential, Pairs, Split,
            Stuck, Steal,
        ]
    }
}

pub struct Node {
    pub kind: Kind,
    /// In a proof of a win, the most plies that the game can still last.
    pub plies: u16,
    pub cells: Vec<Cell>,
    pub children: Vec<NodeId>,
}

/// A node starts with four `u16`: its kind, its plies, and its numbers of cells and children.
const HEADER_BYTES: usize = 8;
/// The bits of the first `u16` that hold the kind's code. The others hold its number.
const CODE_BITS: u32 = 4;

#[derive(Default)]
pub struct Graph {
    /// The node of each goal's proof, in the certificate's order.
    pub roots: Vec<NodeId>,
    /// The node of each part, by its number.
    pub parts: Vec<NodeId>,
    /// Whether some line has black's forced pass in renju.
    pub has_pass: bool,
    pub bytes: Vec<u8>,
}

impl Graph {
    /// `None` if `id` is not a node.
    pub fn node(&self, id: NodeId) -> Option<Node> {
        let (header, rest) = self.bytes.get(id as usize..)?.split_at_checked(HEADER_BYTES)?;
        let [kind, plies, cells, children] = [0, 1, 2, 3].map(|index| field(header, index));
        let (cells, rest) = rest.split_at_checked(size_of::<u16>() * usize::from(cells))?;
        let children = rest.get(..size_of::<NodeId>() * usize::from(children))?;
        let (number, code) = (usize::from(kind >> CODE_BITS), usize::from(kind % (1 << CODE_BITS)));
        let cell = |&[row, col]: &[u8; 2]| Cell::new(row.into(), col.into());
        Some(Node {
            kind: *Kind::all(number).get(code)?,
            plies,
            cells: cells.as_chunks().0.iter().map(cell).collect::<Option<_>>()?,
            children: children.as_chunks().0.iter().copied().map(u32::from_le_bytes).collect(),
        })
    }
}

fn field(header: &[u8], index: usize) -> u16 {
    u16::from_le_bytes(header.as_chunks().0[index])
}

/// The size of the cache that finds equal nodes.
const RECENT_NODES: usize = 1 << 20;

pub struct GraphBuilder {
    graph: Graph,
    /// Recent nodes, by the hash of their bytes. A proof repeats its endings many times, and each
    /// is stored once.
    recent: Vec<NodeId>,
}

impl GraphBuilder {
    pub fn new() -> Self {
        Self { graph: Graph::default(), recent: vec![0; RECENT_NODES] }
    }

    /// `None` if the graph has outgrown the memory or its ids.
    pub fn add(&mut self, kind: Kind, cells: &[Cell], children: &[NodeId]) -> Option<NodeId> {
        let number = if let Kind::Mirror(number) | Kind::Part(number) = kind { number } else { 0 };
        let code = Kind::all(number).iter().position(|&it| it == kind)?;
        let plies = self.plies(kind, children).into();
        let header = [number << CODE_BITS | code, plies, cells.len(), children.len()];
        self.graph.has_pass |= kind == Kind::Pass;

        let bytes = &mut self.graph.bytes;
        let start = bytes.len();
        let id = NodeId::try_from(start).ok()?;
        bytes.try_reserve(HEADER_BYTES + size_of_val(cells) + size_of_val(children)).ok()?;
        bytes.extend(header.into_iter().flat_map(|it| (it as u16).to_le_bytes()));
        bytes.extend(cells.iter().flat_map(|cell| [cell.row() as u8, cell.col() as u8]));
        bytes.extend(children.iter().flat_map(|child| child.to_le_bytes()));

        let (old, new) = bytes.split_at(start);
        let hash = BuildHasherDefault::<DefaultHasher>::default().hash_one(new);
        let recent = &mut self.recent[hash as usize % RECENT_NODES];
        if old[*recent as usize..].starts_with(new) {
            bytes.truncate(start);
        } else {
            *recent = id;
        }
        Some(*recent)
    }

    pub fn add_root(&mut self, node: NodeId) {
        self.graph.roots.push(node);
    }

    pub fn add_part(&mut self, number: usize, node: NodeId) {
        let parts = &mut self.graph.parts;
        parts.resize(parts.len().max(number + 1), 0);
        parts[number] = node;
    }

    pub fn finish(self) -> Graph {
        self.graph
    }

    fn plies(&self, kind: Kind, children: &[NodeId]) -> u16 {
        let of = |&child: &NodeId| field(&self.graph.bytes[child as usize..], 1);
        let longest = children.iter().map(of).max().unwrap_or(0);
        match kind {
            Kind::Move | Kind::Pass | Kind::Defences => longest.saturating_add(1),
            Kind::Replies => longest.max(2 * SHORT_FOURS as u16 + 1).saturating_add(1),
            // The part has not been read yet.
            Kind::Part(_) => u16::MAX,
            _ => longest,
        }
    }
}
