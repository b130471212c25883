// The board with its stones and marks, and input by mouse, touch and keyboard.

import { cellName, cellsOf, isSame } from "../model/cells.js";
import { settings } from "../model/settings.js";
import { html } from "../vendor/lit-html.js";
import { boardView, imagined, marked, viewBox } from "../view/board.js";
import { takeCell } from "./turn.js";

/** @import { App } from "../app.js" */
/** @import { Cell, Frame } from "../model/cells.js" */
/** @import { Layer } from "../view/board.js" */

/** @type {Record<string, Cell | undefined>} */
const STEPS = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };
/** @type {Record<string, string>} */
const CONTENTS = { x: "black", o: "white", ".": "empty" };

/** `cursor` is the keyboard's cursor. @type {{ hovered?: Cell, pressed?: Cell, clicked?: Cell, cursor?: Cell, usesKeys?: boolean }} */
const pointer = {};

/** @param {App} app */
export function tableView(app) {
  const { frame, position, tool } = app;
  const cursor = within(frame, pointer.cursor ?? [frame.rows >> 1, frame.cols >> 1]);
  const board = tool?.board?.() ?? position.board;
  const canHover = !tool && !app.preview && !app.game.kept.isEngineDue;
  const hovered = position.legal.filter((cell) => canHover && `${cell}` === `${pointer.hovered}`);
  const layers = [
    ...(tool?.board ? [stonesOf(board, new Map())] : gameLayers(app)),
    hovered.map((cell) => ({ cell, color: position.turn, kind: "hovered" })),
    marked(pointer.usesKeys ? [cursor] : [], "ring", "cursor"),
  ];

  /** @param {typeof pointer} change */
  const point = (change) => {
    Object.assign(pointer, change);
    app.draw();
  };
  /** @param {Cell} cell */
  const pick = (cell) => (tool ? tool.pick(cell) : takeCell(app, cell));
  /** @param {PointerEvent} event */
  const onMove = (event) => {
    const cell = event.pointerType === "mouse" ? cellAt(frame, event) : undefined;
    if (`${cell}` !== `${pointer.hovered}`) point({ hovered: cell });
  };
  /** @param {MouseEvent} event */
  const onClick = (event) => {
    const cell = cellAt(frame, event);
    const isRepeat = event.detail > 1 && `${cell}` === `${pointer.clicked}`;
    if (!cell || `${cell}` !== `${pointer.pressed}` || isRepeat) return;
    point({ clicked: cell, cursor: cell, hovered: undefined, usesKeys: false });
    pick(cell);
  };
  /** After a click the arrows step through the game, until Enter brings back the cursor. @param {KeyboardEvent} event */
  const onKey = (event) => {
    const step = pointer.usesKeys && STEPS[event.key];
    if ((!step && event.key !== "Enter" && event.key !== " ") || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    if (!step && pointer.usesKeys) pick(cursor);
    point({ usesKeys: true, cursor: step ? [cursor[0] + step[0], cursor[1] + step[1]] : cursor });
  };
  /** @param {FocusEvent} event */
  const onFocus = ({ target }) => point({ usesKeys: /** @type {Element} */ (target).matches(":focus-visible") });

  return html`
    <svg id="board" class="board" viewBox=${viewBox(frame).join(" ")} tabindex="0" role="application"
      aria-label="The board. The arrow keys move the cursor, and Enter plays."
      @mousedown=${(/** @type {MouseEvent} */ event) => (pointer.pressed = cellAt(frame, event))} @click=${onClick}
      @pointermove=${onMove} @pointerleave=${() => point({ hovered: undefined })}
      @keydown=${onKey} @focus=${onFocus} @blur=${() => point({ usesKeys: false })}>${boardView(frame, layers)}</svg>
    <p id="cursor" class="unseen" aria-live="polite">${
      pointer.usesKeys ? `${cellName(cursor, frame)}, ${CONTENTS[board.split("/")[cursor[0]][cursor[1]]]}` : ""}</p>`;
}

/** @type {(app: App) => Layer[]} */
function gameLayers(app) {
  const { board, moves, line, forbidden, label, node, opening, offered = [], legal, game, turn } = app.position;
  const numbers = new Map(settings.numbers ? moves.map((move, index) => [`${move}`, `${index + 1}`]) : []);
  const stones = stonesOf(board, new Map([...numbers, ...label.map(({ cell, text }) => /** @type {const} */ ([`${cell}`, text]))]));
  const labels = label.filter(({ cell }) => !stones.some((stone) => isSame(stone.cell, cell)));
  const marksKnown = node.children.length > 1 || !app.game.kept.players;
  const known = marksKnown ? legal.filter((cell) => node.children.some(({ action }) => action === `move ${cell}`)) : [];
  const hasZone = opening && legal.length + moves.length < game.rows * game.cols;
  const { preview } = app;
  return [
    marked(hasZone ? legal : [], "dot", "zone"),
    marked(preview ? [] : known, "dot", "known"),
    stones,
    marked(forbidden, "mark", "forbidden", "✕"),
    line ? marked(line, "ring", "won") : marked(cellsOf(moves.slice(-1)), "ring", "last"),
    marked([...offered, ...app.offers], "mark", "offer", "?"),
    ...(preview ? [] : app.tab.layers(app)),
    labels.map(({ cell, text }) => ({ cell, shape: "mark", kind: "label", text })),
    imagined(preview?.moves.slice(0, preview.count) ?? [], turn),
  ];
}

/** @type {(board: string, texts: Map<string, string>) => Layer} */
const stonesOf = (board, texts) =>
  board.split("/").flatMap((symbols, row) => [...symbols].flatMap((symbol, col) =>
    (symbol === "." ? [] : [{ cell: [row, col], color: symbol === "x" ? "black" : "white", text: texts.get(`${row},${col}`) }])));

/** The nearest cell on the board. @type {(frame: Frame, cell: Cell) => Cell} */
const within = ({ rows, cols }, [row, col]) => [Math.max(0, Math.min(row, rows - 1)), Math.max(0, Math.min(col, cols - 1))];

/** @type {(frame: Frame, event: MouseEvent) => Cell | undefined} */
function cellAt(frame, { currentTarget, clientX, clientY }) {
  const matrix = /** @type {SVGSVGElement} */ (currentTarget).getScreenCTM()?.inverse();
  const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(matrix);
  /** @type {Cell} */
  const cell = [Math.floor(y + 0.5), Math.floor(x + 0.5)];
  return isSame(cell, within(frame, cell)) ? cell : undefined;
}
