//! A game tree: variations, comments and all other SGF properties, and the line being played.
//!
//! A move that was played, but not loaded or commented on, is *transient*: it can be redone, but is
//! deleted when another move is played in its place.

use std::iter;

use crate::platform::memory::{OutOfMemory, ensure_room};

use crate::game::{Action, Color, Game, Move, Position};

pub type NodeId = u32;
pub const ROOT: NodeId = 0;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum NodeKind {
    Move(Color, Move),
    /// An action of the opening that places no stone.
    Decision(Box<Action>),
    /// A node without an action. It annotates the same position as its parent.
    #[default]
    Remark,
    /// A set-up or an unreadable move. It is saved with its subtree, but cannot be visited.
    Opaque,
}

impl NodeKind {
    /// The node kind for each of `actions`, where `mover` plays the first move.
    pub fn of(actions: impl Iterator<Item = Action>, mover: Color) -> impl Iterator<Item = Self> {
        actions.scan(mover, |mover, action| {
            Some(match action.played() {
                Some(played) => Self::Move(std::mem::replace(mover, !*mover), played),
                None => Self::Decision(action.into()),
            })
        })
    }
}

#[derive(Clone, Debug, Default)]
struct Notes {
    comment: Box<str>,
    properties: Box<str>,
}

#[derive(Clone, Debug, Default)]
pub struct Node {
    pub kind: NodeKind,
    /// Boxed, since a library can have millions of nodes without notes.
    notes: Option<Box<Notes>>,
    is_transient: bool,
    parent: NodeId,
    /// In the links below, `ROOT` means none: the root is never a child.
    first_child: NodeId,
    last_child: NodeId,
    next_sibling: NodeId,
    /// The move last played from here. Following these links from `start` reaches every transient
    /// node.
    last_visited: NodeId,
}

impl Node {
    pub fn comment(&self) -> &str {
        self.notes.as_ref().map_or("", |notes| &notes.comment)
    }

    pub fn set_comment(&mut self, text: &str) {
        self.notes.get_or_insert_default().comment = text.into();
    }

    /// All properties except the move and the comment, as SGF text.
    pub fn properties(&self) -> &str {
        self.notes.as_ref().map_or("", |notes| &notes.properties)
    }

    pub fn add_properties(&mut self, text: &str) {
        if !text.is_empty() {
            self.notes.get_or_insert_default().properties =
                [self.properties(), text].concat().into();
        }
    }
}

#[derive(Clone, Debug)]
pub struct GameTree {
    nodes: Vec<Node>,
    /// The ids of deleted nodes, for reuse.
    free: Vec<NodeId>,
    /// The node of the starting position: the root, unless the set-up is in a later node.
    pub start: NodeId,
    /// The starting position, once the tree has been given a game.
    position: Option<Position>,
    /// The nodes of the moves up to the current position.
    path: Vec<NodeId>,
    /// The move that ended the game by being illegal. It is kept, but is not on the main line.
    refused: Option<NodeId>,
}

impl Default for GameTree {
    fn default() -> Self {
        Self {
            nodes: vec![Node::default()],
            free: Vec::new(),
            start: ROOT,
            position: None,
            path: Vec::new(),
            refused: None,
        }
    }
}

impl GameTree {
    pub fn reserve(&mut self, count: usize) -> Result<(), OutOfMemory> {
        ensure_room(count * size_of::<Node>()).map(|()| self.nodes.reserve_exact(count))
    }

    pub fn len(&self) -> usize {
        self.nodes.len() - self.free.len()
    }

    pub fn node(&self, id: NodeId) -> &Node {
        &self.nodes[id as usize]
    }

    pub fn node_mut(&mut self, id: NodeId) -> &mut Node {
        &mut self.nodes[id as usize]
    }

    pub fn parent(&self, id: NodeId) -> Option<NodeId> {
        (id != ROOT).then(|| self.node(id).parent)
    }

    pub fn first_child(&self, id: NodeId) -> Option<NodeId> {
        link(self.node(id).first_child)
    }

    pub fn next_sibling(&self, id: NodeId) -> Option<NodeId> {
        link(self.node(id).next_sibling)
    }

    pub fn children(&self, id: NodeId) -> impl Iterator<Item = NodeId> {
        iter::successors(self.first_child(id), |&id| self.next_sibling(id))
    }

    /// Adds a last child to `parent`.
    pub fn add(&mut self, parent: NodeId, kind: NodeKind) -> NodeId {
        let id = self.free.pop().unwrap_or_else(|| {
            self.nodes.push(Node::default());
            self.nodes.len() as NodeId - 1
        });
        *self.node_mut(id) = Node { kind, parent, ..Node::default() };
        match link(std::mem::replace(&mut self.node_mut(parent).last_child, id)) {
            Some(sibling) => self.node_mut(sibling).next_sibling = id,
            None => self.node_mut(parent).first_child = id,
        }
        id
    }

    /// The node of the current position.
    pub fn current(&self) -> NodeId {
        self.path.last().copied().unwrap_or(self.start)
    }

    /// The nodes of the actions up to the current position.
    pub fn path(&self) -> impl Iterator<Item = &Node> {
        self.path.iter().map(|&id| self.node(id))
    }

    /// The moves of the first branch at each fork, from the root.
    fn main_line(&self) -> impl Iterator<Item = NodeId> {
        iter::successors(Some(ROOT), |&id| self.first_child(id))
            .take_while(|&id| Some(id) != self.refused)
            .filter(|&id| self.node(id).kind != NodeKind::Remark)
    }

    /// Marks the move after the first `count` moves of the main line as the illegal move that ended
    /// the game.
    pub fn end_main_line_after(&mut self, count: usize) {
        let refused = self.main_line().nth(count);
        self.refused = refused;
    }

    /// The node of the last position of the main line.
    pub fn end(&self) -> NodeId {
        self.main_line().last().unwrap_or(self.start)
    }

    pub fn is_at_end(&self) -> bool {
        self.end() == self.current()
    }

    /// Makes `line`, a series of moves from the start, the one that `follow` and `redo` prefer.
    pub fn visit(&mut self, line: impl IntoIterator<Item = NodeId>) {
        line.into_iter().fold(self.start, |from, to| {
            self.node_mut(from).last_visited = to;
            to
        });
    }

    /// Makes `game`'s position the current one, adding any missing moves. An abandoned transient
    /// line is deleted unless `keeps_branches` is set. If `game` has a different starting position,
    /// the tree is cleared first.
    pub fn follow(&mut self, game: &Game, keeps_branches: bool) {
        if self.position.get_or_insert_with(|| game.start().clone()) != game.start() {
            *self = Self { position: Some(game.start().clone()), ..Self::default() };
        }

        let shared = self
            .path
            .iter()
            .zip(kinds(game))
            .take_while(|(id, kind)| self.node(**id).kind == *kind)
            .count();
        self.path.truncate(shared);
        for kind in kinds(game).skip(shared) {
            let from = self.current();
            let known = self.branches(from, true).find(|&id| self.node(id).kind == kind);
            if known.is_none() || known != link(self.node(from).last_visited) {
                self.leave(from, keeps_branches);
            }
            let to = known.unwrap_or_else(|| {
                let id = self.add(self.last_remark(from), kind);
                self.node_mut(id).is_transient = true;
                id
            });
            self.node_mut(from).last_visited = to;
            self.path.push(to);
        }
    }

    pub fn is_at(&self, game: &Game) -> bool {
        self.position.as_ref() == Some(game.start())
            && self.path().map(|node| node.kind.clone()).eq(kinds(game))
    }

    /// The known legal actions in the current position of `game`, the main one first.
    pub fn variations(&self, game: &Game) -> Vec<Action> {
        self.choices(self.current(), game).into_iter().map(|(_, action)| action).collect()
    }

    /// The legal actions from the node `from`, which is the position of `game`, each with its node.
    pub fn choices(&self, from: NodeId, game: &Game) -> Vec<(NodeId, Action)> {
        let mut choices = Vec::<(NodeId, Action)>::new();
        for id in self.branches(from, false) {
            let Some(action) = self.legal_action(id, game) else { continue };
            // A file may have the same move twice. `follow` then prefers the one last visited.
            match choices.iter_mut().find(|(_, known)| *known == action) {
                Some(twin) if id == self.node(from).last_visited => twin.0 = id,
                Some(_) => {}
                None => choices.push((id, action)),
            }
        }
        choices
    }

    /// The next `count` legal actions at most, along the most recently visited branch.
    pub fn redo(&self, game: &Game, count: usize) -> Vec<Action> {
        let (mut game, mut from) = (game.clone(), self.current());
        let next = || {
            let (to, action) = self
                .branches(from, true)
                .find_map(|id| Some((id, self.legal_action(id, &game)?)))?;
            from = to;
            game.act(&action).ok().map(|()| action)
        };
        iter::from_fn(next).take(count).collect()
    }

    /// The comment on the current position; empty if there is none.
    pub fn comment(&self) -> &str {
        self.comment_at(self.current())
    }

    pub fn comment_at(&self, id: NodeId) -> &str {
        self.node(self.commented_node(id)).comment()
    }

    pub fn set_comment(&mut self, text: &str) {
        let id = self.commented_node(self.current());
        self.node_mut(id).set_comment(text);
        self.keep(self.current());
    }

    /// Replaces the properties of the current position.
    pub fn set_properties(&mut self, text: &str) {
        self.node_mut(self.current()).notes.get_or_insert_default().properties = text.into();
        self.keep(self.current());
    }

    /// Adds `actions` as a variation from the current position of `game`, and returns its first
    /// node. The main line is never extended: a variation past its end branches one move earlier
    /// and repeats that move.
    pub fn add_variation(&mut self, game: &Game, actions: &[Action]) -> Option<NodeId> {
        let (mut from, mut first, end) = (self.current(), None, self.end());
        for kind in NodeKind::of(actions.iter().cloned(), game.position().turn()) {
            if from == end {
                let (parent, last) = (self.parent(end)?, self.node(end).kind.clone());
                let twin =
                    self.children(parent).find(|&id| id != end && self.node(id).kind == last);
                from = twin.unwrap_or_else(|| self.add(parent, last));
            }
            let known = self.branches(from, false).find(|&id| self.node(id).kind == kind);
            from = known.unwrap_or_else(|| self.add(self.last_remark(from), kind));
            first.get_or_insert(from);
        }
        first
    }

    /// Makes the line to the current position the first branch at each of its forks.
    pub fn promote(&mut self) {
        self.keep(self.current());
        for id in Vec::from_iter(iter::successors(Some(self.current()), |&id| self.parent(id))) {
            if let Some(parent) = self.parent(id) {
                let others = self.children(parent).filter(|&other| other != id);
                self.set_children(parent, Vec::from_iter(iter::once(id).chain(others)));
            }
        }
    }

    /// Deletes the last action and its subtree. The position before it becomes the current one.
    pub fn delete(&mut self) {
        let Some(id) = self.path.pop() else { return };
        self.node_mut(self.current()).last_visited = ROOT;
        self.remove(id);
    }

    /// Whether the node was loaded or edited, and has not been deleted.
    pub fn is_kept(&self, id: NodeId) -> bool {
        !self.node(id).is_transient
    }

    /// The nodes that are not transient, the root first.
    pub fn kept(&self) -> impl Iterator<Item = &Node> {
        self.nodes.iter().filter(|node| !node.is_transient)
    }

    /// Whether any non-transient move or set-up lies off the path to the current position.
    pub fn has_other_lines(&self) -> bool {
        let on_path = self.path().filter(|node| !node.is_transient).count();
        self.kept().filter(|node| node.kind != NodeKind::Remark).count() > on_path
    }

    /// The children of `from`, looking through remark nodes. With `visited_first`, the child last
    /// visited is also yielded before the others.
    fn branches(&self, from: NodeId, visited_first: bool) -> impl Iterator<Item = NodeId> {
        let mut pending = Vec::from_iter(self.first_child(from));
        let below = iter::from_fn(move || {
            let id = pending.pop()?;
            pending.extend(self.next_sibling(id));
            pending.extend(self.first_child(id).filter(|_| self.node(id).kind == NodeKind::Remark));
            Some(id)
        });
        link(self.node(from).last_visited).filter(|_| visited_first).into_iter().chain(below)
    }

    pub fn legal_action(&self, id: NodeId, game: &Game) -> Option<Action> {
        let action = match &self.node(id).kind {
            NodeKind::Move(color, played) if *color == game.position().turn() => {
                game.action_for(*played)
            }
            NodeKind::Decision(action) => Action::clone(action),
            _ => return None,
        };
        game.allows(&action).then_some(action)
    }

    /// `id`, and the remarks that follow it on its main line.
    fn remarks(&self, id: NodeId) -> impl Iterator<Item = NodeId> {
        iter::successors(Some(id), |&id| {
            self.first_child(id).filter(|&next| self.node(next).kind == NodeKind::Remark)
        })
    }

    fn last_remark(&self, id: NodeId) -> NodeId {
        self.remarks(id).last().unwrap_or(id)
    }

    fn commented_node(&self, id: NodeId) -> NodeId {
        self.remarks(id).find(|&remark| !self.node(remark).comment().is_empty()).unwrap_or(id)
    }

    /// Deletes or keeps the transient part of the line last visited from `from`.
    fn leave(&mut self, from: NodeId, keeps: bool) {
        let line =
            Vec::from_iter(iter::successors(Some(from), |&id| link(self.node(id).last_visited)));
        let Some(first) = (1..line.len()).find(|&index| self.node(line[index]).is_transient) else {
            return;
        };
        if keeps {
            return self.keep(line[line.len() - 1]);
        }
        self.node_mut(line[first - 1]).last_visited = ROOT;
        self.remove(line[first]);
    }

    /// Unlinks the node, and frees its subtree.
    fn remove(&mut self, id: NodeId) {
        let parent = self.node(id).parent;
        self.set_children(parent, self.children(parent).filter(|&other| other != id).collect());
        let mut pending = vec![id];
        while let Some(id) = pending.pop() {
            pending.extend(self.children(id));
            self.node_mut(id).is_transient = true;
            self.refused.take_if(|refused| *refused == id);
            self.free.push(id);
        }
    }

    fn set_children(&mut self, parent: NodeId, children: Vec<NodeId>) {
        self.node_mut(parent).last_child = children.last().copied().unwrap_or(ROOT);
        self.node_mut(parent).first_child = children.into_iter().rfold(ROOT, |next, id| {
            self.node_mut(id).next_sibling = next;
            id
        });
    }

    fn keep(&mut self, mut id: NodeId) {
        while std::mem::take(&mut self.node_mut(id).is_transient) {
            id = self.node(id).parent;
        }
    }
}

fn kinds(game: &Game) -> impl Iterator<Item = NodeKind> {
    NodeKind::of(game.actions(), game.start().turn())
}

fn link(id: NodeId) -> Option<NodeId> {
    (id != ROOT).then_some(id)
}
