// The game tree as the engine lists it. Of a large tree, that is only the part around the current line.

/** @import { Line } from "./line.js" */

/**
 * @typedef {{ depth: number, action?: string, comment?: true, more?: true }} Entry A node in the reply to `tree`.
 * @typedef {Entry & { action: string, parent?: Node, children: Node[] }} Node
 */

/** Returns the root. @type {(entries: Entry[]) => Node} */
export function buildTree(entries) {
  /** The latest node of each depth. @type {Node[]} */
  const latest = [];
  for (const entry of entries) {
    const parent = latest[entry.depth - 1];
    latest[entry.depth] = { action: "", ...entry, parent, children: [] };
    parent?.children.push(latest[entry.depth]);
  }
  return latest[0];
}

/** The nodes of a line's actions, as far as the tree has them. @type {(root: Node, line: Line) => Node[]} */
export function nodesAlong(root, line) {
  /** @type {Node[]} */
  const nodes = [];
  for (const action of line) {
    const next = (nodes.at(-1) ?? root).children.find((child) => child.action === action);
    if (!next) break;
    nodes.push(next);
  }
  return nodes;
}

/** @type {(node: Node) => Line} */
export const lineTo = ({ parent, action }) => (parent ? [...lineTo(parent), action] : []);

/** Whether a node is on the main line. @type {(node: Node) => boolean} */
export const isMain = (node) => !node.parent || (node.parent.children[0] === node && isMain(node.parent));
