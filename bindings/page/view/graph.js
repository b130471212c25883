// What a review shows besides the board: the graph, and the words for faults. The review page uses this too.

import { COLORS } from "../model/cells.js";
import { html, svg } from "../vendor/lit-html.js";
import { chip } from "./controls.js";

/** @import { Reviewed } from "../model/kept.js" */

/** @typedef {Pick<Reviewed, "number" | "color" | "winrate" | "grade" | "mark">} Judged */

export const MARKS = {
  "threw-win": "It throws away a forced win.",
  "threw-draw": "It throws away a draw.",
  "missed-win": "It passes over a forced win, though it may still win.",
  "allowed-loss": "It loses by force, and no loss was found after the better move.",
};
export const GRADES = {
  inaccuracy: { name: "An inaccuracy", plural: "inaccuracies", radius: 5 },
  mistake: { name: "A mistake", plural: "mistakes", radius: 6.5 },
  blunder: { name: "A blunder", plural: "blunders", radius: 8 },
};
const [WIDTH, HEIGHT, MARGIN] = [480, 120, 10];
/** A click within this many pixels of a dot selects that dot. */
const REACH = 22;

/** A move's grade and mark as class names; empty for a good move. @param {Judged} move */
export const faults = ({ grade, mark }) => [grade, mark].filter(Boolean).join(" ");

/** @param {number} winrate */
export const percent = (winrate) => `${Math.round(100 * winrate)}%`;

/**
 * Draws black's win rate after each move. The graph is blank where no move has been judged.
 * @param {Judged[]} moves
 * @param {number} length The number of the line's last move.
 * @param {number} shown The number of the last move on the board.
 * @param {(number: number) => void} onPick
 */
export function graphView(moves, length, shown, onPick) {
  const pitch = (WIDTH - MARGIN) / Math.max(length, 1);
  /** @param {number} share */
  const heightOf = (share) => HEIGHT - MARGIN - share * (HEIGHT - 2 * MARGIN);
  const points = moves.map((move) => ({ move, x: move.number * pitch, y: heightOf(move.color === "black" ? move.winrate : 1 - move.winrate) }));
  const curve = moves.length === 0 || moves[0].number === 1 ? [{ x: 0, y: heightOf(0.5) }, ...points] : points;
  const [left, last] = [curve[0].x, curve[curve.length - 1]];
  const right = Math.min(last.x + MARGIN, WIDTH);
  const dots = points.filter(({ move }) => faults(move));

  /** @param {MouseEvent} event */
  const pick = ({ currentTarget, clientX, clientY }) => {
    const box = /** @type {Element} */ (currentTarget).getBoundingClientRect();
    const scale = WIDTH / box.width;
    const [x, y] = [(clientX - box.left) * scale, (clientY - box.top) * scale];
    const distances = dots.map((dot) => Math.hypot(dot.x - x, dot.y - y) / scale);
    const nearest = dots[distances.indexOf(Math.min(REACH, ...distances))];
    onPick(nearest?.move.number ?? Math.max(0, Math.min(length, Math.round(x / pitch))));
  };
  return html`
    <svg id="graph" class="graph" viewBox="0 0 ${WIDTH} ${HEIGHT}" role="img" aria-label="Black's share of the chances after each move" @click=${pick}>
      <rect x=${left} width=${right - left} height=${HEIGHT} />
      <polygon points="${left},${HEIGHT} ${curve.map(({ x, y }) => `${x},${y}`).join(" ")} ${right},${last.y} ${right},${HEIGHT}" />
      <path class="level" d="M0 ${heightOf(0.5)}H${WIDTH}" />
      <path class="cursor" d="M${shown * pitch} 0V${HEIGHT}" />
      ${dots.map(({ move, x, y }) => svg`
        <circle class=${faults(move)} cx=${x} cy=${y} r=${GRADES[move.grade ?? "inaccuracy"].radius}>
          <title>${move.number}. ${faults(move)}</title>
        </circle>`)}
    </svg>`;
}

/** Each side's count of each grade. @param {Judged[]} moves */
export const summaryView = (moves) => html`
  <div id="summary">${COLORS.map((color) => html`
    <div>${chip(color)}${Object.entries(GRADES).map(([grade, { plural }]) => {
      const count = moves.filter((move) => move.color === color && move.grade === grade).length;
      return html`<span class=${count > 0 ? grade : ""}>${count} ${count === 1 ? grade : plural}</span>`;
    })}</div>`)}
  </div>`;
