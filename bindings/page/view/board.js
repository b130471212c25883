// The board as SVG, in units of one cell. The review page draws with this too.

import { columnName, opposite, rowName } from "../model/cells.js";
import { nothing, svg } from "../vendor/lit-html.js";

/** @import { Cell, Color, Frame, Move } from "../model/cells.js" */

/**
 * @typedef {{ cell: Cell, color: Color, text?: string | number, kind?: string }} Stone
 * @typedef {{ cell: Cell, shape: keyof typeof RADII, kind?: string, text?: string }} Mark
 * @typedef {(Stone | Mark)[]} Layer
 */

const RADII = { ring: 0.46, mark: 0.42, dot: 0.13 };
const SHADES = { black: ["#63676f", "#17181c"], white: ["#fff", "#d9d7cf"] };

/** Small boards are played in the squares, and large ones on the intersections. @param {Frame} frame */
const isPlayedInSquares = ({ rows, cols }) => Math.min(rows, cols) < 9;

/** The coordinates keep their size on the screen when the cells are huge. @param {Frame} frame */
const fontOf = ({ rows, cols }) => Math.min(0.36, Math.max(rows, cols) / 30);

/** @param {Frame} frame */
const borderOf = (frame) => 0.5 + 1.7 * fontOf(frame);

/** @param {number} count */
const upTo = (count) => [...Array(count).keys()];

/** The `viewBox` of the `svg` element around `boardView`. @param {Frame} frame */
export function viewBox(frame) {
  const border = borderOf(frame);
  return [-border, -border, frame.cols - 1 + 2 * border, frame.rows - 1 + 2 * border];
}

/** @type {(frame: Frame, layers: Layer[]) => unknown} */
export function boardView(frame, layers) {
  const scale = isPlayedInSquares(frame) ? 0.85 : 1;
  /** @param {Stone | Mark} item */
  const itemView = (item) => {
    const { cell: [y, x], kind = "", text = "" } = item;
    const isStone = "color" in item;
    const r = RADII[isStone ? "ring" : item.shape] * scale;
    const size = Math.min(0.44, 1.05 / [...`${text}`].length) * scale;
    return svg`
      ${isStone && !kind ? svg`<circle class="shadow" cx=${x + 0.02} cy=${y + 0.035} r=${r} />` : nothing}
      <circle class="${isStone ? `stone ${item.color}` : item.shape} ${kind}" cx=${x} cy=${y} r=${r} />
      ${text === "" ? nothing : svg`<text x=${x} y=${y} font-size=${size}>${text}</text>`}`;
  };
  return [gridView(frame), layers.map((layer) => layer.map(itemView))];
}

/** Moves that have not been played, numbered from 1. @type {(line: Move[], mover: Color) => Layer} */
export const imagined = (line, mover) =>
  line.flatMap((cell, index) => (cell === "pass" ? [] : [{ cell, color: index % 2 ? opposite(mover) : mover, text: index + 1, kind: "imagined" }]));

/** @type {(cells: Cell[], shape: Mark["shape"], kind?: string, text?: string) => Layer} */
export const marked = (cells, shape, kind, text) => cells.map((cell) => ({ cell, shape, kind, text }));

/** @param {Frame} frame */
function gridView(frame) {
  const { rows, cols } = frame;
  const [[x, y, width, height], font] = [viewBox(frame), fontOf(frame)];
  const [inset, extra] = isPlayedInSquares(frame) ? [-0.5, 1] : [0, 0];
  const lines = [
    ...upTo(rows + extra).map((row) => `M${inset} ${inset + row}h${cols - 1 + extra}`),
    ...upTo(cols + extra).map((col) => `M${inset + col} ${inset}v${rows - 1 + extra}`),
  ];
  const stars = Math.min(rows, cols) < 11 ? [] : [[rows >> 1, cols >> 1], ...[3, rows - 4].flatMap((row) => [[row, 3], [row, cols - 4]])];
  const edge = 0.9 * font + x;
  return svg`
    ${Object.entries(SHADES).map(([color, [light, dark]]) => svg`
      <radialGradient id="${color}-stone" cx=".35" cy=".3" r=".75">
        <stop offset="0" stop-color=${light} /><stop offset="1" stop-color=${dark} />
      </radialGradient>`)}
    <rect class="wood" x=${x} y=${y} width=${width} height=${height} rx=${font / 1.5} />
    <path class="grid" d=${lines.join("")} />
    ${stars.map(([cy, cx]) => svg`<circle class="star" cx=${cx} cy=${cy} r=".08" />`)}
    <g font-size=${font}>
      ${upTo(cols).map((col) => svg`<text x=${col} y=${frame.countsFromBottom ? rows - 1 - edge : edge}>${columnName(col)}</text>`)}
      ${upTo(rows).map((row) => svg`<text x=${edge} y=${row}>${rowName(row, frame)}</text>`)}
    </g>`;
}
