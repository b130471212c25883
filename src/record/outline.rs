//! As much of a game tree as a front end can draw.

use std::collections::VecDeque;

use super::contents::Record;
use crate::game::Action;

/// The most nodes in an outline, unless the current line and its alternatives need more.
const MAX_NODES: usize = 1000;

/// One position of an [outline](Record::outline).
#[derive(Clone, Debug, Default)]
pub struct OutlineNode {
    /// The number of actions from the start.
    pub depth: usize,
    /// The action that leads here; `None` at the start.
    pub action: Option<Action>,
    pub has_comment: bool,
    /// Whether the node has children that the outline leaves out.
    pub has_more: bool,
}

impl Record {
    /// The tree in preorder, main variations first, for a front end to draw. A large tree is cut
    /// down to the current line, all alternatives to its actions, and the nodes nearest to the
    /// start.
    pub(crate) fn outline(&self) -> Vec<OutlineNode> {
        let tree = self.current_tree();
        let line = Vec::from_iter(self.game.actions().chain(self.continuation(usize::MAX)));

        // Each node with the indices of its children. The current line goes to the front of the queue.
        let mut nodes = vec![(OutlineNode::default(), 0..0)];
        let mut queue = VecDeque::from([(0, tree.start, self.start(), true)]);
        while let Some((index, id, game, is_on_line)) = queue.pop_front() {
            let (choices, first, depth) =
                (tree.choices(id, &game), nodes.len(), nodes[index].0.depth);
            nodes[index].0.has_comment = !tree.comment_at(id).is_empty();
            if !is_on_line && first >= MAX_NODES {
                nodes[index].0.has_more = !choices.is_empty();
                continue;
            }
            nodes[index].1 = first..first + choices.len();
            for (child, action) in choices {
                let mut next = game.clone();
                next.act(&action).expect("a choice is legal");
                match is_on_line && line.get(depth) == Some(&action) {
                    true => queue.push_front((nodes.len(), child, next, true)),
                    false => queue.push_back((nodes.len(), child, next, false)),
                }
                let node =
                    OutlineNode { depth: depth + 1, action: Some(action), ..Default::default() };
                nodes.push((node, 0..0));
            }
        }

        let (mut outline, mut pending) = (Vec::new(), vec![0]);
        while let Some(index) = pending.pop() {
            let (node, children) = std::mem::take(&mut nodes[index]);
            outline.push(node);
            pending.extend(children.rev());
        }
        outline
    }
}
