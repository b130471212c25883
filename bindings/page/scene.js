// The position on the board, under whatever a tab adds.

import { marked } from "./board.js";
import { field } from "./dom.js";

/** @import { Layer, Stone } from "./board.js" */
/** @import { Position } from "./game.js" */

/** @type {(position: Position) => Layer[]} */
export function positionLayers({ board, moves, line, forbidden, variation, label }) {
  const numbers = new Map(field("numbers").checked ? moves.map((move, index) => [`${move}`, index + 1]) : []);
  /** @type {Stone[]} */
  const stones = [];
  board.split("/").forEach((symbols, row) => [...symbols].forEach((symbol, col) => {
    if (symbol !== ".") stones.push({ cell: [row, col], color: symbol === "x" ? "black" : "white", text: numbers.get(`${row},${col}`) });
  }));
  return [
    marked(variation.length > 1 ? variation.filter((move) => typeof move !== "string") : [], "dot"),
    { stones, marks: label.map(({ cell, text }) => ({ cell, shape: "mark", kind: "label", text })) },
    marked(forbidden, "mark", "forbidden", "✕"),
    line ? marked(line, "ring", "won") : marked(moves.slice(-1).filter((move) => move !== "pass"), "ring", "last"),
  ];
}
