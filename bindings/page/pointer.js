// Pointing at a cell, with a mouse, a finger or the keys.

import { marked } from "./board.js";
import { cellName, isSame } from "./cells.js";
import { byId } from "./dom.js";

/** @import { App } from "./app.js" */
/** @import { Layer } from "./board.js" */
/** @import { Cell } from "./cells.js" */

/** @type {Record<string, Cell | undefined>} */
const STEPS = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };
/** @type {Record<string, string>} */
const CONTENTS = { x: "black", o: "white", ".": "empty" };

export class Pointer {
  /** @type {Cell | undefined} */
  #hovered;
  /** @type {Cell | undefined} */
  #cursor;
  #usesKeys = false;

  /**
   * @param {App} app
   * @param {(cell: Cell) => void} onPick
   */
  constructor(app, onPick) {
    this.app = app;
    const board = byId("board");
    // The board's shapes are replaced at each report, which would lose a click that began on one.
    board.onpointerup = (event) => {
      const cell = this.#cellAt(event);
      if (!cell || event.button !== 0) return;
      [this.#cursor, this.#hovered, this.#usesKeys] = [cell, undefined, false];
      onPick(cell);
    };
    board.onpointermove = (event) => this.#hover(event.pointerType === "mouse" ? this.#cellAt(event) : undefined);
    board.onpointerleave = () => this.#hover(undefined);
    board.onfocus = board.onblur = () => {
      this.#usesKeys = board.matches(":focus-visible");
      app.drawSoon();
    };
    board.onkeydown = (event) => {
      const step = STEPS[event.key];
      if ((!step && event.key !== "Enter" && event.key !== " ") || event.altKey || event.ctrlKey || event.metaKey) return;
      event.preventDefault();
      const [row, col] = this.#keyCell();
      this.#usesKeys = true;
      if (!step) return onPick([row, col]);
      this.#cursor = [row + step[0], col + step[1]];
      this.#cursor = this.#keyCell();
      const symbol = app.position.board.split("/")[this.#cursor[0]][this.#cursor[1]];
      byId("cursor").textContent = `${cellName(this.#cursor, app.frame)}, ${CONTENTS[symbol]}`;
      app.drawBoard();
    };
  }

  /** @returns {Layer[]} */
  layers() {
    const { position, play } = this.app;
    const cells = play.isEnginesTurn() ? [] : position.legal.filter((cell) => this.#hovered && isSame(cell, this.#hovered));
    return [
      { stones: cells.map((cell) => ({ cell, color: position.turn, kind: "hovered" })), marks: [] },
      marked(this.#usesKeys ? [this.#keyCell()] : [], "ring", "cursor"),
    ];
  }

  /** @returns {Cell} */
  #keyCell() {
    const { rows, cols } = this.app.frame;
    const [row, col] = this.#cursor ?? [rows >> 1, cols >> 1];
    return [Math.max(0, Math.min(row, rows - 1)), Math.max(0, Math.min(col, cols - 1))];
  }

  /** @param {Cell | undefined} cell */
  #hover(cell) {
    if (`${cell}` === `${this.#hovered}`) return;
    this.#hovered = cell;
    this.app.drawBoard();
  }

  /**
   * @param {MouseEvent} event
   * @returns {Cell | undefined}
   */
  #cellAt({ currentTarget, clientX, clientY }) {
    const matrix = /** @type {SVGSVGElement} */ (currentTarget).getScreenCTM()?.inverse();
    const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(matrix);
    const [row, col] = [Math.floor(y + 0.5), Math.floor(x + 0.5)];
    const { rows, cols } = this.app.frame;
    return row >= 0 && row < rows && col >= 0 && col < cols ? [row, col] : undefined;
  }
}
