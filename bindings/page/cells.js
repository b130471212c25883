// Cells and colours, as the JSON protocol has them.

/** @typedef {[row: number, col: number]} Cell */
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
