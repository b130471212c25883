// The explorer: what the engine's book knows of the position.

import { showBookGames } from "../dialogs/game-list.js";
import { openSource } from "../dialogs/sources.js";
import { cellName, isSame } from "../model/cells.js";
import { takeCell } from "../panels/turn.js";
import { html, nothing } from "../vendor/lit-html.js";
import { marked } from "../view/board.js";
import { button } from "../view/controls.js";
import { percent } from "../view/graph.js";
import { counted, proofName, scoreSymbol } from "../view/wording.js";
import { defenceLayers, defenceOf, defenceView, defendButton } from "./defence.js";

/** @import { App, Tab } from "../app.js" */
/** @import { Cell } from "../model/cells.js" */
/** @import { Score } from "../model/position.js" */

/**
 * @typedef {object} BookMove All values are for the side to move.
 * @property {Cell} cell
 * @property {Score} [score] An estimate if it has `nodes`, and otherwise a proof.
 * @property {number} [nodes]
 * @property {"win" | "loss" | "draw" | Score} [claimed]
 * @property {number} [games]
 * @property {number} [wins]
 * @property {number} [draws]
 * @property {number} [losses]
 */

const COMPACT = new Intl.NumberFormat("en", { notation: "compact" });

/** @type {(app: App) => { book?: BookMove[], comment?: string, label?: { cell: Cell, text: string }[] }} */
const pageOf = (app) => app.answers.book ?? {};

/** @type {Tab} */
export const bookTab = {
  id: "book",
  name: "Book",
  questions: () => ["book"],

  view(app) {
    const { book = [], comment } = pageOf(app);
    const defence = defenceOf(app);
    return html`
      <div id="book">
        <table>
          <thead>
            <tr>
              <th>Move</th><th title="This engine has proven it">Proof</th><th title="This engine's score, and the positions searched">Estimate</th>
              <th title="Another program's opinion">Claim</th><th title="Their number, and the mover's share of the points">Games</th>
            </tr>
          </thead>
          <tbody>${book.map((move) => rowView(app, move))}</tbody>
        </table>
        ${app.answers.book && book.length === 0 ? html`<p class="faint">The book has no move here. It keeps what Analyse, Solve and Review find.</p>` : nothing}
      </div>
      <p id="book-comment">${comment}</p>
      <div class="row">
        ${defendButton(app, "Defend")}
        ${button("Games…", () => app.act(() => showBookGames(app, (id) => openGame(app, id))), { id: "book-games" })}
        <span class="faint">Scores are for ${app.position.turn}.</span>
      </div>
      ${defence ? defenceView(app, defence) : nothing}`;
  },

  layers(app) {
    const { book = [], label = [] } = pageOf(app);
    const defence = defenceOf(app);
    // Scores on all the cells that lose would hide the few that hold.
    const moves = book.filter(({ cell }) => !defence?.loses.some((other) => isSame(other, cell)));
    return [
      ...(defence ? defenceLayers(defence) : []),
      moves.flatMap((move) => marked([move.cell], "mark", ...markOf(move))),
      label.flatMap(({ cell, text }) => marked([cell], "mark", "label", text)),
    ];
  },
};

/** The kind and text of a move's mark, which shows the most reliable value known. @type {(move: BookMove) => [string, string]} */
function markOf({ score, nodes, claimed, games }) {
  if (score && nodes === undefined) return score.cp === undefined ? [`proof ${score.win ? "win" : "loss"}`, scoreSymbol(score)] : ["proof draw", "="];
  if (score) return ["candidate", scoreSymbol(score)];
  if (claimed) return ["claim", `${typeof claimed === "string" ? claimed[0].toUpperCase() : scoreSymbol(claimed)}?`];
  return ["played", games ? COMPACT.format(games) : "·"];
}

/** @type {(app: App, move: BookMove) => unknown} */
function rowView(app, move) {
  const { cell, score, nodes, claimed, games, wins = 0, draws = 0, losses = 0 } = move;
  const decided = wins + draws + losses;
  const proof = score && nodes === undefined ? proofName(score) || "draw" : "";
  return html`
    <tr>
      <td>${button(cellName(cell, app.frame), () => takeCell(app, cell))}</td>
      <td>${proof && html`<span class=${markOf(move)[0]}>${proof}</span>`}</td>
      <td>${score && nodes !== undefined ? html`${scoreSymbol(score)} <small title=${counted(nodes, "position")}>${COMPACT.format(nodes)}</small>` : ""}</td>
      <td><i>${typeof claimed === "object" ? scoreSymbol(claimed) : claimed}</i></td>
      <td title=${games ? `won ${wins}, drawn ${draws}, lost ${losses}` : nothing}>
        ${games?.toLocaleString("en")} <small>${decided > 0 ? percent((wins + draws / 2) / decided) : ""}</small>
      </td>
    </tr>`;
}

/** Opens a book game as a file, so that the stored game does not depend on the book. @type {(app: App, id: number) => Promise<void>} */
async function openGame(app, id) {
  const { client } = app.game;
  const { bytes } = await client.ask(`book load ${id}`).then(() => client.save("game.sgf")).finally(() => app.game.restore());
  await openSource(app, new TextDecoder().decode(bytes));
}
