"use strict";

/** @typedef {[row: number, col: number]} Cell */
/** @typedef {{ cell: Cell, kind: string, amount: number, winrate: number }} Choice */
/**
 * @typedef {object} Move
 * @property {number} number It counts passes too, which are not listed.
 * @property {number} side 0 is black.
 * @property {Choice} played
 * @property {Choice} best
 * @property {keyof typeof MARKS | null} mark
 * @property {keyof typeof GRADES | null} grade
 * @property {Cell[]} refutation
 */
/**
 * @typedef {object} Game
 * @property {string} file
 * @property {(string | null)[]} names
 * @property {string} rules
 * @property {number} rows
 * @property {string[]} columns
 * @property {Cell[][]} setup
 * @property {Move[]} moves
 * @property {Cell[]} line
 * @property {string} result
 */

const COLORS = ["black", "white"];
const MARKS = {
  "threw-win": "It throws away a forced win.",
  "threw-draw": "It throws away a draw.",
  "missed-win": "It passes over a forced win, though it may still win.",
  "allowed-loss": "It loses by force, and no loss was found after the better move.",
};
const GRADES = {
  inaccuracy: { name: "An inaccuracy", plural: "inaccuracies", radius: 3.5 },
  mistake: { name: "A mistake", plural: "mistakes", radius: 5 },
  blunder: { name: "A blunder", plural: "blunders", radius: 6.5 },
};
const GRAPH = { width: 480, height: 140, margin: 8 };

/** @param {string} id */
const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));
/** @type {Game[]} */
const games = JSON.parse(byId("data").textContent);
let game = games[0];
// How many moves are on the board: of the game, and then of the last one's refutation.
let [step, lineStep] = [0, 0];

/**
 * Names are only ever appended as text, and so are never read as markup.
 * @param {Element} parent
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 * @param {string | number} text
 */
function add(parent, tag, attributes = {}, text = "") {
  const element = document.createElementNS(parent.namespaceURI, tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, `${value}`);
  element.append(`${text}`);
  return parent.appendChild(element);
}

/** @param {string} id */
function emptied(id) {
  byId(id).replaceChildren();
  return byId(id);
}

/** @param {number} side */
const playerName = (side) => game.names[side] ?? ["Black", "White"][side];
/** @param {Cell} cell */
const cellName = ([row, col]) => game.columns[col] + (row + 1);
/** @param {Move} move */
const hasBetter = ({ played, best }) => cellName(played.cell) !== cellName(best.cell);
/** @param {Move} move */
const faults = ({ grade, mark }) => [grade, mark].filter(Boolean).join(" ");
/** @param {number} count */
const mistakeAfter = (count) => game.moves.findIndex((move, index) => faults(move) && index >= count) + 1;
const nextMistake = () => mistakeAfter(step) || mistakeAfter(0);
/** @param {Move} move */
const blacksShare = ({ side, played }) => (side === 0 ? played.winrate : 1 - played.winrate);
/** @param {Choice} choice */
const percent = ({ winrate }) => `${Math.round(100 * winrate)}%`;

/** @param {Choice} choice */
function scoreText({ kind, amount }) {
  if (kind === "cp") return amount > 0 ? `+${amount}` : `${amount}`;
  return kind === "draw" ? "draw" : `${kind} in ${amount}`;
}

/** @param {Element} board */
function drawGrid(board) {
  const [rows, cols] = [game.rows, game.columns.length];
  // Small games are played in the squares, and large ones on the crossings.
  const inset = Math.min(rows, cols) < 9 ? -0.5 : 0;
  // Labels keep their size on the screen when the cells are huge.
  const font = Math.min(0.4, Math.max(rows, cols) / 28);
  const border = 0.5 + 2 * font;
  const [width, height] = [cols - 1 + 2 * border, rows - 1 + 2 * border];
  board.setAttribute("viewBox", `${-border} ${-border} ${width} ${height}`);
  add(board, "rect", { class: "wood", x: -border, y: -border, width, height, rx: font / 2 });
  const [right, bottom] = [cols - 1 - inset, rows - 1 - inset];
  let lines = "";
  for (let y = inset; y <= bottom; y++) lines += `M${inset} ${y}H${right}`;
  for (let x = inset; x <= right; x++) lines += `M${x} ${inset}V${bottom}`;
  add(board, "path", { class: "grid", d: lines });
  /** @type {(x: number, y: number, text: string | number) => Element} */
  const label = (x, y, text) => add(board, "text", { x, y, style: `font-size: ${font}px` }, text);
  game.columns.forEach((name, col) => label(col, font - border, name));
  for (let row = 0; row < rows; row++) label(font - border, row, row + 1);
}

function drawBoard() {
  const board = emptied("board");
  /** @type {(cell: Cell, kind: string, r?: number) => Element} */
  const circle = ([cy, cx], kind, r = 0.45) => add(board, "circle", { class: kind, cx, cy, r });
  drawGrid(board);
  COLORS.forEach((color, side) => game.setup[side].forEach((cell) => circle(cell, `stone ${color}`)));
  /** @type {(cell: Cell, side: number, label: string | number, kind?: string) => void} */
  const stone = (cell, side, label, kind = "") => {
    circle(cell, `stone ${COLORS[side]} ${kind}`);
    add(board, "text", { class: `on-${COLORS[side]}`, x: cell[1], y: cell[0] }, label);
  };
  game.moves.slice(0, step).forEach(({ played, side, number }) => stone(played.cell, side, number));
  if (step === game.moves.length) game.line.forEach((cell) => circle(cell, "ring won"));
  const move = game.moves[step - 1];
  move?.refutation.slice(0, lineStep).forEach((cell, index) => {
    stone(cell, (move.side + 1 + index) % 2, `+${index + 1}`, "imagined");
  });
  if (move) circle(move.played.cell, "ring");
  if (move && hasBetter(move) && lineStep === 0) circle(move.best.cell, "ring better", 0.36);
}

const graphPitch = () => (GRAPH.width - GRAPH.margin) / Math.max(game.moves.length, 1);

function drawGraph() {
  const graph = emptied("graph");
  const { width, height, margin } = GRAPH;
  /** @param {number} count */
  const x = (count) => count * graphPitch();
  /** @param {number} share */
  const y = (share) => height - margin - share * (height - 2 * margin);
  const shares = [0.5, ...game.moves.map(blacksShare)];
  const curve = shares.map((share, count) => `${x(count)},${y(share)}`).join(" ");
  const points = `0,${height} ${curve} ${width},${y(shares[game.moves.length])} ${width},${height}`;
  add(graph, "polygon", { class: "black", points });
  add(graph, "path", { class: "level", d: `M0 ${y(0.5)}H${width}` });
  add(graph, "path", { class: "cursor", d: `M${x(step)} 0V${height}` });
  game.moves.forEach((move, index) => {
    if (!faults(move)) return;
    const r = GRADES[move.grade ?? "inaccuracy"].radius;
    const dot = add(graph, "circle", { class: faults(move), cx: x(index + 1), cy: y(shares[index + 1]), r });
    add(dot, "title", {}, `${move.number}. ${faults(move)}`);
  });
}

function drawVerdict() {
  const verdict = emptied("verdict");
  const move = game.moves[step - 1];
  if (!move) {
    verdict.append("Step with the arrow keys, or click a move or the graph; down and up step through a move's line. ",
      "Scores are for the player who moves, and wins and losses count the moves of both.");
    return;
  }
  const { played, best, mark, grade } = move;
  const headline = add(verdict, "strong", {}, `${move.number}. `);
  add(headline, "bdi", {}, playerName(move.side));
  headline.append(`: ${cellName(played.cell)}`);
  verdict.append(` (${scoreText(played)}). `);
  if (grade) add(verdict, "span", { class: grade }, `${GRADES[grade].name}, from ${percent(best)} to ${percent(played)}. `);
  if (mark) add(verdict, "span", { class: mark }, `${MARKS[mark]} `);
  verdict.append(hasBetter(move)
    ? `Better: ${cellName(best.cell)} (${scoreText(best)}), dashed on the board.`
    : "No better move was found.");
  if (move.refutation.length === 0) return;
  const line = add(verdict, "span", { id: "line" }, faults(move) ? "Punished by" : "Expected next");
  move.refutation.forEach((cell, index) => {
    const button = add(line, "button", { "aria-pressed": `${index < lineStep}` }, cellName(cell));
    button.addEventListener("click", () => show(step, index + 1 === lineStep ? 0 : index + 1));
  });
}

function drawSummary() {
  const summary = emptied("summary");
  COLORS.forEach((color, side) => {
    const row = add(summary, "div");
    add(row, "span", { class: `chip ${color}`, title: color });
    for (const [grade, { plural }] of Object.entries(GRADES)) {
      const count = game.moves.filter((move) => move.side === side && move.grade === grade).length;
      add(row, "span", { class: count > 0 ? grade : "" }, `${count} ${count === 1 ? grade : plural}`);
    }
  });
}

function listMoves() {
  const list = emptied("moves");
  game.moves.forEach((move, index) => {
    const { played, best } = move;
    const row = add(list, "tr");
    add(row, "td", {}, move.number);
    add(add(row, "td"), "span", { class: `chip ${COLORS[move.side]}` }).after(cellName(played.cell));
    add(row, "td", {}, scoreText(played));
    add(row, "td", {}, hasBetter(move) ? `${cellName(best.cell)} (${scoreText(best)})` : "");
    add(row, "td", { class: faults(move) }, faults(move));
    row.addEventListener("click", () => show(index + 1));
  });
}

function highlightMove() {
  const [list, rows] = [byId("list"), [...byId("moves").querySelectorAll("tr")]];
  rows.forEach((row, index) => row.classList.toggle("current", index === step - 1));
  // Unlike scrollIntoView, this leaves the page itself where it is.
  const top = rows[step - 1]?.offsetTop ?? 0;
  const margin = 2 * (rows[0]?.offsetHeight ?? 0);
  list.scrollTop = Math.min(top - margin, Math.max(list.scrollTop, top + margin - list.clientHeight));
}

/** @param {number} count */
function show(count, lineCount = 0) {
  step = Math.max(0, Math.min(count, game.moves.length));
  lineStep = Math.max(0, Math.min(lineCount, game.moves[step - 1]?.refutation.length ?? 0));
  byId("step").textContent = `${step} / ${game.moves.length}`;
  for (const id of ["first", "previous"]) byId(id).toggleAttribute("disabled", step === 0);
  for (const id of ["next", "last"]) byId(id).toggleAttribute("disabled", step === game.moves.length);
  byId("mistake").toggleAttribute("disabled", nextMistake() === 0);
  drawBoard();
  drawGraph();
  drawVerdict();
  highlightMove();
}

/** @param {number} index */
function showGame(index) {
  game = games[index];
  COLORS.forEach((color, side) => (byId(color).textContent = playerName(side)));
  const result = game.result === "ongoing" ? "not decided on the board" : game.result;
  byId("facts").textContent = [game.rules, result, game.file].join(" \u00b7 ");
  document.title = `${playerName(0)} against ${playerName(1)}: review`;
  listMoves();
  drawSummary();
  show(game.moves.length);
}

/** @type {{ key: string, button?: string, act: () => void }[]} */
const CONTROLS = [
  { key: "Home", button: "first", act: () => show(0) },
  { key: "ArrowLeft", button: "previous", act: () => show(step - 1) },
  { key: "ArrowRight", button: "next", act: () => show(step + 1) },
  { key: "End", button: "last", act: () => show(game.moves.length) },
  { key: "m", button: "mistake", act: () => show(nextMistake() || step) },
  { key: "ArrowDown", act: () => show(step, lineStep + 1) },
  { key: "ArrowUp", act: () => show(step, lineStep - 1) },
];
for (const { key, button, act } of CONTROLS) {
  if (button) byId(button).onclick = act;
  addEventListener("keydown", (event) => {
    const isTaken = event.target instanceof HTMLSelectElement && !button;
    if (event.key !== key || event.altKey || event.ctrlKey || event.metaKey || isTaken) return;
    event.preventDefault();
    act();
  });
}
byId("graph").onclick = (event) => {
  const { left, width } = byId("graph").getBoundingClientRect();
  show(Math.round(((event.clientX - left) / width) * GRAPH.width / graphPitch()));
};
games.forEach(({ file }) => add(byId("games"), "option", {}, file));
byId("games").hidden = games.length < 2;
byId("games").onchange = (event) => showGame(/** @type {HTMLSelectElement} */ (event.target).selectedIndex);
showGame(0);
