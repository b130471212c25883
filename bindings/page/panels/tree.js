// The drawing of the game tree. Moves run to the right, and each variation has a row below the line that it branches from.

import { isMove, upToMove } from "../model/line.js";
import { lineTo, nodesAlong } from "../model/outline.js";
import { moverOf, wholeLine } from "../model/position.js";
import { html, nothing, render, svg } from "../vendor/lit-html.js";
import { faults } from "../view/graph.js";
import { actionName } from "../view/wording.js";

/** @import { App } from "../app.js" */
/** @import { Node } from "../model/outline.js" */

/** @typedef {{ x: number, y: number, number: number }} Spot A node's place in pixels, and the number of the last move up to it. */

/** In pixels. The ruler holds the moves' numbers. */
const [PITCH, RADIUS, RULER] = [34, 13.5, 14];
/** @type {Record<string, (argument: string) => string>} */
const DECISIONS = { choose: (color) => (color === "black" ? "⇄B" : "⇄W"), declare: (count) => `×${count}`, offer: () => "?" };

/** The inputs of the last drawing. A large tree is too slow to redraw for each search report. @type {unknown[]} */
let drawn = [];
let scrolledTo = "";

/** @type {(app: App, box: HTMLElement) => void} */
export function drawTree(app, box) {
  const shown = [app.position, app.results.reviews, app.frame.countsFromBottom];
  if (shown.every((part, index) => part === drawn[index])) return;
  drawn = shown;
  const spots = layOut(app.position.root);
  render(treeView(app, spots), box);
  if (scrolledTo === app.place) return;
  scrolledTo = app.place;
  // Unlike scrollIntoView, this leaves the page itself where it is.
  const { x = 0, y = 0 } = spots.get(app.position.node) ?? {};
  /** @type {(start: number, size: number, at: number) => number} */
  const reveal = (start, size, at) => (at < start + PITCH || at > start + size - PITCH ? at - size / 2 : start);
  box.scrollTo(reveal(box.scrollLeft, box.clientWidth, x), reveal(box.scrollTop, box.clientHeight, y));
}

/** Puts each branch in the highest row that is free from its fork to its end. @param {Node} root */
function layOut(root) {
  /** @type {Map<Node, Spot>} */
  const spots = new Map();
  /** By depth. @type {number[]} */
  const firstFreeRow = [];
  /** @type {(head: Node, number: number) => void} */
  const place = (head, number) => {
    const branch = [head];
    for (let [next] = head.children; next; [next] = next.children) branch.push(next);
    const depths = [head.parent ?? head, ...branch].map(({ depth }) => depth);
    const row = Math.max(...depths.map((depth) => firstFreeRow[depth] ?? 0));
    for (const depth of depths) firstFreeRow[depth] = row + 1;
    for (const node of branch) {
      spots.set(node, { x: (node.depth + 0.5) * PITCH, y: RULER + (row + 0.5) * PITCH, number: (number += Number(isMove(node.action))) });
    }
    for (const node of branch.reverse()) node.children.slice(1).forEach((child) => place(child, spots.get(node)?.number ?? 0));
  };
  place(root, 0);
  return spots;
}

/** @type {(app: App, spots: Map<Node, Spot>) => unknown} */
function treeView(app, spots) {
  const { position, frame } = app;
  const onLine = new Set([position.root, ...nodesAlong(position.root, wholeLine(position))]);
  const grades = new Map(app.results.reviews.toReversed().flatMap(({ line, moves }) => {
    const nodes = nodesAlong(position.root, line);
    return moves.map((move) => [nodes[upToMove(line, move.number).length - 1], faults(move)]);
  }));
  /** @param {boolean} isOnLine */
  const edges = (isOnLine) => [...spots].map(([node, { x, y }]) => {
    const from = node.parent && onLine.has(node) === isOnLine && spots.get(node.parent);
    return !from ? "" : from.y === y ? `M${from.x} ${y}H${x}` : `M${from.x} ${from.y}V${y - PITCH / 2}Q${from.x} ${y} ${x} ${y}`;
  }).join("");

  /** @param {[Node, Spot]} entry */
  const nodeView = ([node, { x, y, number }]) => {
    const [kind, argument] = node.action.split(" ");
    const name = actionName(node.action, frame);
    const color = isMove(node.action) ? moverOf(position, number) : "decision";
    const kinds = [color, node === position.node && "current", onLine.has(node) && "on-line", node.children.length > 1 && "fork", grades.get(node)];
    return svg`
      <g class="node ${kinds.filter(Boolean).join(" ")}" transform="translate(${x} ${y})" @click=${() => app.goTo(() => lineTo(node))}>
        <title>${!node.parent ? "The start" : isMove(node.action) ? `${number}. ${name}` : name}</title>
        ${node.more ? svg`<path class="more" d="M0 0H${0.8 * PITCH}" />` : nothing}
        <circle r=${RADIUS} /><text>${DECISIONS[kind]?.(argument) ?? name}</text>
        ${node.comment ? svg`<rect class="remark" x="6" y="-16" width="10" height="8" rx="2" />` : nothing}
      </g>`;
  };
  const numbers = [...spots].filter(([node]) => onLine.has(node) && isMove(node.action));
  const [width, height] = [...spots.values()].reduce((most, { x, y }) => [Math.max(most[0], x), Math.max(most[1], y)], [0, 0]);
  return html`
    <svg width=${width + PITCH} height=${height + PITCH / 2}>
      ${numbers.map(([, { x, number }]) => svg`<text class="number" x=${x} y=${RULER / 2}>${number}</text>`)}
      <path class="edges" d=${edges(false)} /><path class="edges on-line" d=${edges(true)} />
      ${[...spots].map(nodeView)}
    </svg>`;
}
