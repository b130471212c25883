// What a review shows besides the board: the graph, and the words for faults. The review page uses this too.

import { COLORS } from "./cells.js";
import { add } from "./dom.js";

/** @import { Color } from "./cells.js" */

/**
 * @typedef {keyof typeof GRADES} Grade
 * @typedef {keyof typeof MARKS} FaultMark
 * @typedef {{ number: number, color: Color, winrate: number, grade?: Grade | null, mark?: FaultMark | null }} Judged
 */

export const MARKS = {
  "threw-win": "It throws away a forced win.",
  "threw-draw": "It throws away a draw.",
  "missed-win": "It passes over a forced win, though it may still win.",
  "allowed-loss": "It loses by force, and no loss was found after the better move.",
};
export const GRADES = {
  inaccuracy: { name: "An inaccuracy", plural: "inaccuracies", radius: 3.5 },
  mistake: { name: "A mistake", plural: "mistakes", radius: 5 },
  blunder: { name: "A blunder", plural: "blunders", radius: 6.5 },
};
const [WIDTH, HEIGHT, MARGIN] = [480, 140, 8];

/** Empty for a sound move. @param {Judged} move */
export const faults = ({ grade, mark }) => [grade, mark].filter(Boolean).join(" ");

/** @param {number} winrate */
export const percent = (winrate) => `${Math.round(100 * winrate)}%`;

/**
 * Black's share of the chances after each move.
 * @param {HTMLElement} svg
 * @param {Judged[]} moves
 * @param {number} step How many of them are on the board.
 * @param {(step: number) => void} onPick
 */
export function drawGraph(svg, moves, step, onPick) {
  svg.replaceChildren();
  svg.setAttribute("viewBox", `0 0 ${WIDTH} ${HEIGHT}`);
  const pitch = (WIDTH - MARGIN) / Math.max(moves.length, 1);
  /** @param {number} share */
  const y = (share) => HEIGHT - MARGIN - share * (HEIGHT - 2 * MARGIN);
  const shares = [0.5, ...moves.map(({ color, winrate }) => (color === "black" ? winrate : 1 - winrate))];
  const curve = shares.map((share, count) => `${count * pitch},${y(share)}`).join(" ");
  add(svg, "polygon", { points: `0,${HEIGHT} ${curve} ${WIDTH},${y(shares[moves.length])} ${WIDTH},${HEIGHT}` });
  add(svg, "path", { class: "level", d: `M0 ${y(0.5)}H${WIDTH}` });
  add(svg, "path", { class: "cursor", d: `M${step * pitch} 0V${HEIGHT}` });
  moves.forEach((move, index) => {
    if (!faults(move)) return;
    const r = GRADES[move.grade ?? "inaccuracy"].radius;
    const dot = add(svg, "circle", { class: faults(move), cx: (index + 1) * pitch, cy: y(shares[index + 1]), r });
    add(dot, "title", {}, `${move.number}. ${faults(move)}`);
  });
  svg.onclick = ({ clientX }) => {
    const { left, width } = svg.getBoundingClientRect();
    onPick(Math.max(0, Math.min(moves.length, Math.round(((clientX - left) / width) * WIDTH / pitch))));
  };
}

/**
 * Each side's count of each grade.
 * @param {Element} parent
 * @param {Judged[]} moves
 */
export function drawSummary(parent, moves) {
  for (const color of COLORS) {
    const row = add(parent, "div");
    add(row, "span", { class: `chip ${color}`, title: color });
    for (const [grade, { plural }] of Object.entries(GRADES)) {
      const count = moves.filter((move) => move.color === color && move.grade === grade).length;
      add(row, "span", { class: count > 0 ? grade : "" }, `${count} ${count === 1 ? grade : plural}`);
    }
  }
}
