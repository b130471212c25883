"use strict";

const COLORS = ["black", "white"];
const MARKS = {
  "threw-win": "It throws away a forced win.",
  "threw-draw": "It throws away a draw.",
  "missed-win": "It passes over a forced win, though it may still win.",
  "allowed-loss": "It loses by force, and no loss was found after the better move.",
};
// The score that multiplies the odds of winning by e.
const CP_PER_LOGIT = 200;
const GRAPH = { width: 480, height: 140, margin: 8 };

const byId = (id) => document.getElementById(id);
const games = JSON.parse(byId("data").textContent);
let game;
// How many moves are on the board.
let step;

// Names are only ever appended as text, and so are never read as markup.
function add(parent, tag, attributes = {}, text = "") {
  const element = document.createElementNS(parent.namespaceURI, tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(text);
  return parent.appendChild(element);
}

function emptied(id) {
  byId(id).replaceChildren();
  return byId(id);
}

const mover = (index) => (game.first + index) % 2;
const playerName = (side) => game.names[side] ?? ["Black", "White"][side];
const cellName = ([row, col]) => game.columns[col] + (row + 1);
const hasBetter = ({ played, best }) => cellName(played.cell) !== cellName(best.cell);
const mistakeAfter = (count) => game.moves.findIndex((move, index) => move.mark && index >= count) + 1;
const nextMistake = () => mistakeAfter(step) || mistakeAfter(0);

function scoreText({ kind, amount }) {
  if (kind === "cp") return amount > 0 ? `+${amount}` : `${amount}`;
  return kind === "draw" ? "draw" : `${kind} in ${amount}`;
}

function blacksShare({ played: { kind, amount } }, index) {
  const own = { win: 1, loss: 0 }[kind] ?? 1 / (1 + Math.exp(-amount / CP_PER_LOGIT));
  return mover(index) === 0 ? own : 1 - own;
}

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
  const label = (x, y, text) => add(board, "text", { x, y, style: `font-size: ${font}px` }, text);
  game.columns.forEach((name, col) => label(col, font - border, name));
  for (let row = 0; row < rows; row++) label(font - border, row, row + 1);
}

function drawBoard() {
  const board = emptied("board");
  const circle = ([cy, cx], kind, r = 0.45) => add(board, "circle", { class: kind, cx, cy, r });
  drawGrid(board);
  COLORS.forEach((color, side) => game.setup[side].forEach((cell) => circle(cell, `stone ${color}`)));
  game.moves.slice(0, step).forEach(({ played: { cell } }, index) => {
    const color = COLORS[mover(index)];
    circle(cell, `stone ${color}`);
    add(board, "text", { class: `on-${color}`, x: cell[1], y: cell[0] }, index + 1);
  });
  if (step === game.moves.length) game.line.forEach((cell) => circle(cell, "ring won"));
  const move = game.moves[step - 1];
  if (move) circle(move.played.cell, "ring");
  if (move && hasBetter(move)) circle(move.best.cell, "ring better", 0.36);
}

const graphPitch = () => (GRAPH.width - GRAPH.margin) / Math.max(game.moves.length, 1);

function drawGraph() {
  const graph = emptied("graph");
  const { width, height, margin } = GRAPH;
  const x = (count) => count * graphPitch();
  const y = (share) => height - margin - share * (height - 2 * margin);
  const shares = [0.5, ...game.moves.map(blacksShare)];
  const curve = shares.map((share, count) => `${x(count)},${y(share)}`).join(" ");
  const points = `0,${height} ${curve} ${width},${y(shares.at(-1))} ${width},${height}`;
  add(graph, "polygon", { class: "black", points });
  add(graph, "path", { class: "level", d: `M0 ${y(0.5)}H${width}` });
  add(graph, "path", { class: "cursor", d: `M${x(step)} 0V${height}` });
  game.moves.forEach(({ mark }, index) => {
    if (mark) add(graph, "circle", { class: mark, cx: x(index + 1), cy: y(shares[index + 1]), r: 5 });
  });
}

function drawVerdict() {
  const verdict = emptied("verdict");
  const move = game.moves[step - 1];
  if (!move) {
    verdict.append("Step with the arrow keys, or click a move or the graph. ",
      "Scores are for the player who moves, and wins and losses count the moves of both.");
    return;
  }
  const { played, best, mark } = move;
  const headline = add(verdict, "strong", {}, `${step}. `);
  add(headline, "bdi", {}, playerName(mover(step - 1)));
  headline.append(`: ${cellName(played.cell)}`);
  verdict.append(` (${scoreText(played)}). `);
  if (mark) add(verdict, "span", { class: mark }, `${MARKS[mark]} `);
  verdict.append(hasBetter(move)
    ? `Better: ${cellName(best.cell)} (${scoreText(best)}), dashed on the board.`
    : "No better move was found.");
}

function listMoves() {
  const list = emptied("moves");
  game.moves.forEach((move, index) => {
    const { played, best, mark } = move;
    const row = add(list, "tr");
    add(row, "td", {}, index + 1);
    add(add(row, "td"), "span", { class: `chip ${COLORS[mover(index)]}` }).after(cellName(played.cell));
    add(row, "td", {}, scoreText(played));
    add(row, "td", {}, hasBetter(move) ? `${cellName(best.cell)} (${scoreText(best)})` : "");
    add(row, "td", { class: mark ?? "" }, mark ?? "");
    row.onclick = () => show(index + 1);
  });
}

function highlightMove() {
  const [list, rows] = [byId("list"), [...byId("moves").rows]];
  rows.forEach((row, index) => row.classList.toggle("current", index === step - 1));
  // Unlike scrollIntoView, this leaves the page itself where it is.
  const top = rows[step - 1]?.offsetTop ?? 0;
  const margin = 2 * (rows[0]?.offsetHeight ?? 0);
  list.scrollTop = Math.min(top - margin, Math.max(list.scrollTop, top + margin - list.clientHeight));
}

function show(count) {
  step = Math.max(0, Math.min(count, game.moves.length));
  byId("step").value = `${step} / ${game.moves.length}`;
  byId("first").disabled = byId("previous").disabled = step === 0;
  byId("next").disabled = byId("last").disabled = step === game.moves.length;
  byId("mistake").disabled = nextMistake() === 0;
  drawBoard();
  drawGraph();
  drawVerdict();
  highlightMove();
}

function showGame(index) {
  game = games[index];
  COLORS.forEach((color, side) => (byId(color).textContent = playerName(side)));
  const result = game.result === "ongoing" ? "not decided on the board" : game.result;
  byId("facts").textContent = [game.rules, result, game.file].join(" \u00b7 ");
  document.title = `${playerName(0)} against ${playerName(1)}: review`;
  listMoves();
  show(game.moves.length);
}

const BUTTONS = {
  first: ["Home", () => 0],
  previous: ["ArrowLeft", () => step - 1],
  next: ["ArrowRight", () => step + 1],
  last: ["End", () => game.moves.length],
  mistake: ["m", () => nextMistake() || step],
};
for (const [id, [key, target]] of Object.entries(BUTTONS)) {
  byId(id).onclick = () => show(target());
  addEventListener("keydown", (event) => {
    if (event.key !== key || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    show(target());
  });
}
byId("graph").onclick = (event) => {
  const { left, width } = byId("graph").getBoundingClientRect();
  show(Math.round(((event.clientX - left) / width) * GRAPH.width / graphPitch()));
};
games.forEach(({ file }) => add(byId("games"), "option", {}, file));
byId("games").hidden = games.length < 2;
byId("games").onchange = (event) => showGame(event.target.selectedIndex);
showGame(0);
