import { COLORS, cellName, isSame, opposite } from "../../../bindings/page/model/cells.js";
import { html, nothing, render } from "../../../bindings/page/vendor/lit-html.js";
import { boardView, imagined, marked, viewBox } from "../../../bindings/page/view/board.js";
import { button, chip, fieldOf } from "../../../bindings/page/view/controls.js";
import { GRADES, MARKS, faults, graphView, percent, summaryView } from "../../../bindings/page/view/graph.js";

/** @import { Cell, Color } from "../../../bindings/page/model/cells.js" */
/** @import { Layer } from "../../../bindings/page/view/board.js" */

/** @typedef {{ cell: Cell, kind: string, amount: number, winrate: number }} Choice */
/**
 * @typedef {object} Move
 * @property {number} number It counts passes too, which are not listed.
 * @property {Color} color
 * @property {number} winrate
 * @property {Choice} played
 * @property {Choice} best
 * @property {keyof typeof MARKS} [mark]
 * @property {keyof typeof GRADES} [grade]
 * @property {Cell[]} refutation
 */
/**
 * @typedef {object} Game
 * @property {string} file
 * @property {(string | null)[]} names
 * @property {string} rules
 * @property {number} rows
 * @property {number} cols
 * @property {boolean} countsFromBottom
 * @property {Cell[][]} setup
 * @property {Move[]} moves
 * @property {Cell[]} line
 * @property {string} result
 * @property {string[]} notes
 */

/** @type {Game[]} */
const games = JSON.parse(document.getElementById("data")?.textContent ?? "");
let game = games[0];
// How many moves are on the board: of the game, and then of the last one's refutation.
let [step, lineStep] = [0, 0];

/** @param {Color} color */
const playerName = (color) => game.names[COLORS.indexOf(color)] ?? (color === "black" ? "Black" : "White");
/** @param {Choice} choice */
const nameOf = ({ cell }) => cellName(cell, game);
/** @param {Move} move */
const hasBetter = ({ played, best }) => !isSame(played.cell, best.cell);
/** @param {number} count */
const mistakeAfter = (count) => game.moves.findIndex((move, index) => faults(move) && index >= count) + 1;
const nextMistake = () => mistakeAfter(step) || mistakeAfter(0);

/** @param {Choice} choice */
function scoreText({ kind, amount }) {
  if (kind === "cp") return amount > 0 ? `+${amount}` : `${amount}`;
  return kind === "draw" ? "draw" : `${kind} in ${amount}`;
}

function positionView() {
  const move = game.moves[step - 1];
  /** @type {Layer[]} */
  const layers = [
    COLORS.flatMap((color, side) => game.setup[side].map((cell) => ({ cell, color }))),
    game.moves.slice(0, step).map(({ played, color, number }) => ({ cell: played.cell, color, text: number })),
    marked(step === game.moves.length ? game.line : [], "ring", "won"),
  ];
  if (move) {
    layers.push(imagined(move.refutation.slice(0, lineStep), opposite(move.color)), marked([move.played.cell], "ring"));
    layers.push(marked(hasBetter(move) && lineStep === 0 ? [move.best.cell] : [], "ring", "better"));
  }
  return html`<svg id="board" class="board" viewBox=${viewBox(game).join(" ")} role="img" aria-label="The board">${boardView(game, layers)}</svg>`;
}

function verdictView() {
  const move = game.moves[step - 1];
  if (!move) {
    return html`Step with the arrow keys, or click a move or the graph; down and up step through a move's line.
      Scores are for the player who moves, and wins and losses count the moves of both.`;
  }
  const { number, color, played, best, mark, grade, refutation } = move;
  const line = refutation.map((cell, index) =>
    button(cellName(cell, game), () => show(step, index + 1 === lineStep ? 0 : index + 1), { isPressed: index < lineStep }));
  return html`
    <strong>${number}. <bdi>${playerName(color)}</bdi>: ${nameOf(played)}</strong> (${scoreText(played)}).
    ${grade && html`<span class=${grade}>${GRADES[grade].name}, from ${percent(best.winrate)} to ${percent(played.winrate)}.</span>`}
    ${mark && html`<span class=${mark}>${MARKS[mark]}</span>`}
    ${hasBetter(move) ? `Better: ${nameOf(best)} (${scoreText(best)}), dashed on the board.` : "No better move was found."}
    ${line.length > 0 ? html`<span id="line">${faults(move) ? "Punished by" : "Expected next"}${line}</span>` : nothing}`;
}

/** @type {(move: Move, index: number) => unknown} */
const rowView = (move, index) => html`
  <tr class=${index + 1 === step ? "current" : ""} @click=${() => show(index + 1)}>
    <td>${move.number}</td><td>${chip(move.color)}${nameOf(move.played)}</td><td>${scoreText(move.played)}</td>
    <td>${hasBetter(move) ? `${nameOf(move.best)} (${scoreText(move.best)})` : ""}</td><td class=${faults(move)}>${faults(move)}</td>
  </tr>`;

function pageView() {
  const { moves } = game;
  const result = game.result === "ongoing" ? "not decided on the board" : game.result;
  /** @type {(id: string, text: string, label: string, key: string, isOff: boolean) => unknown} */
  const control = (id, text, label, key, isOff) => button(text, KEYS[key], { id, label, title: key, isOff, repeats: true });
  /** @param {number} number */
  const showMove = (number) => show(moves.filter((move) => move.number <= number).length);
  return html`
    <header>
      <div>
        <h1>${chip("black")}<bdi>${playerName("black")}</bdi> <small>against</small> ${chip("white")}<bdi>${playerName("white")}</bdi></h1>
        <p id="facts">${game.rules} · ${result} · ${game.file}</p>
        <p id="notes">${game.notes.map((note) => `Note: ${note}.`).join(" ")}</p>
      </div>
      <select id="games" aria-label="Game" ?hidden=${games.length < 2} @change=${(/** @type {Event} */ event) => showGame(+fieldOf(event).value)}>
        ${games.map(({ file }, index) => html`<option value=${index}>${file}</option>`)}
      </select>
    </header>
    <main>
      <section>
        ${positionView()}
        <nav>
          ${control("first", "«", "Start", "Home", step === 0)}${control("previous", "‹", "Previous move", "ArrowLeft", step === 0)}
          <output id="step">${step} / ${moves.length}</output>
          ${control("next", "›", "Next move", "ArrowRight", step === moves.length)}${control("last", "»", "End", "End", step === moves.length)}
          ${control("mistake", "Next mistake", "Next mistake", "m", nextMistake() === 0)}
        </nav>
      </section>
      <aside>
        <figure>
          ${graphView(moves, moves.at(-1)?.number ?? 0, moves[step - 1]?.number ?? 0, showMove)}
          <figcaption>Black's share of the chances after each move</figcaption>
        </figure>
        ${summaryView(moves)}
        <p id="verdict" aria-live="polite">${verdictView()}</p>
        <div id="list">
          <table>
            <thead><tr><th>#</th><th>Move</th><th>Score</th><th>Better</th><th>Verdict</th></tr></thead>
            <tbody id="moves">${moves.map(rowView)}</tbody>
          </table>
        </div>
      </aside>
    </main>`;
}

/** Unlike scrollIntoView, this leaves the page itself where it is. */
function revealMove() {
  const list = /** @type {HTMLElement} */ (document.getElementById("list"));
  const { offsetTop: top = 0, offsetHeight: height = 0 } = /** @type {HTMLElement | null} */ (list.querySelector(".current")) ?? {};
  list.scrollTop = Math.min(top - 2 * height, Math.max(list.scrollTop, top + 2 * height - list.clientHeight));
}

/** @param {number} count */
function show(count, lineCount = 0) {
  step = Math.max(0, Math.min(count, game.moves.length));
  lineStep = Math.max(0, Math.min(lineCount, game.moves[step - 1]?.refutation.length ?? 0));
  render(pageView(), document.body);
  revealMove();
}

/** @param {number} index */
function showGame(index) {
  game = games[index];
  document.title = `${playerName("black")} against ${playerName("white")}: review`;
  show(game.moves.length);
}

/** @type {Record<string, () => void>} */
const KEYS = {
  Home: () => show(0),
  ArrowLeft: () => show(step - 1),
  ArrowRight: () => show(step + 1),
  End: () => show(game.moves.length),
  m: () => show(nextMistake() || step),
  ArrowDown: () => show(step, lineStep + 1),
  ArrowUp: () => show(step, lineStep - 1),
};
addEventListener("keydown", (event) => {
  const isForMenu = event.target instanceof HTMLSelectElement && ["ArrowDown", "ArrowUp"].includes(event.key);
  if (!(event.key in KEYS) || event.altKey || event.ctrlKey || event.metaKey || isForMenu) return;
  event.preventDefault();
  KEYS[event.key]();
});
showGame(0);
