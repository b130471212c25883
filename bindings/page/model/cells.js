// Cells and colours, in the JSON protocol's form.

/** @typedef {[row: number, col: number]} Cell */
/** @typedef {Cell | "pass"} Move */
/** @typedef {"black" | "white"} Color */
/** @typedef {{ rows: number, cols: number, countsFromBottom: boolean }} Frame */

/** @type {Color[]} */
export const COLORS = ["black", "white"];

/** @param {Color} color @returns {Color} */
export const opposite = (color) => (color === "black" ? "white" : "black");

/** @type {(one: Cell, other: Cell) => boolean} */
export const isSame = (one, other) => one[0] === other[0] && one[1] === other[1];

/** @param {number} col */
export const columnName = (col) => (col < 26 ? "" : "a") + String.fromCharCode(97 + (col % 26));

/** @type {(row: number, frame: Frame) => number} */
export const rowName = (row, { rows, countsFromBottom }) => (countsFromBottom ? rows - row : row + 1);

/** @type {(cell: Cell, frame: Frame) => string} */
export const cellName = ([row, col], frame) => columnName(col) + rowName(row, frame);

/** @type {(move: Move, frame: Frame) => string} */
export const moveName = (move, frame) => (move === "pass" ? move : cellName(move, frame));

/** The cells of those moves that place a stone. @type {(moves: (Move | undefined)[]) => Cell[]} */
export const cellsOf = (moves) => moves.filter((move) => typeof move === "object");
