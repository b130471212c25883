// Proving the position's value.

import { cellsOf, moveName } from "../model/cells.js";
import { isOver, keyOf } from "../model/position.js";
import { settings } from "../model/settings.js";
import { lineView } from "../panels/steps.js";
import { html } from "../vendor/lit-html.js";
import { marked } from "../view/board.js";
import { button, select } from "../view/controls.js";
import { capitalised } from "../view/wording.js";
import { defenceLayers, defenceOf, defenceView, defendButton } from "./defence.js";

/** @import { App, Tab } from "../app.js" */
/** @import { Solution } from "../model/kept.js" */

/** The arguments of `solve`, with their labels. `defend` is a separate command. */
const SCOPES = [["", "the result"], ["all", "each cell's value"], ["fours shortest", "a win by fours"], ["threats", "a win by threats"], ["defend", "the moves that hold"]];

const question = () => `solve ${settings.scope}`.trim();

/** @param {App} app */
const solutionOf = ({ results, position }) => results.solutions[keyOf(position)]?.[question()];

/** @param {Solution} [solution] */
const solvedCells = (solution) => solution?.cell?.filter(({ value }) => value !== "unknown") ?? [];

/** @param {Solution} [solution] */
const isWhole = (solution) => Boolean(solution && (solution.reason ?? "exhausted") === "exhausted" && solvedCells(solution).length === (solution.cell?.length ?? 0));

/** @type {Tab} */
export const solveTab = {
  id: "solve",
  name: "Solve",

  view(app) {
    const { position } = app;
    const scopes = select("Look for", "scope", SCOPES, settings.scope, (scope) => app.act(() => ([settings.scope, app.preview] = [scope, undefined])));
    const [solution, defence] = [solutionOf(app), defenceOf(app)];
    const isDefending = settings.scope === "defend";
    const isOff = isOver(position) || Boolean(position.opening) || app.isRunning(question());
    return html`
      <div class="row">
        ${scopes}${isDefending ? defendButton(app, "Solve") : button("Solve", () => app.act(() => solve(app)), { id: "run-solve", kind: "primary", isOff })}
      </div>
      ${isDefending ? defence && defenceView(app, defence) : html`<p id="solution" aria-live="polite">${report(app, solution)}</p>`}
      ${lineView(app, "solution-line", solution?.pv ?? [])}`;
  },

  layers(app) {
    const [solution, defence] = [solutionOf(app), defenceOf(app)];
    if (settings.scope === "defend") return defence ? defenceLayers(defence) : [];
    const values = solvedCells(solution).flatMap(({ cell, value }) => {
      const kind = value === "draw" ? "draw" : value.startsWith(app.position.turn) ? "win" : "loss";
      return marked([cell], "mark", kind, kind);
    });
    return [values.length > 0 ? values : marked(cellsOf([solution?.bestmove]), "ring", "better")];
  },
};

/** @param {App} app */
function solve(app) {
  const [{ position, results, place }, command] = [app, question()];
  if (position.opening) return;
  app.startJob({
    line: position.played,
    command,
    status: "Solving",
    onInfo({ nodes }) {
      this.status = `Solving: ${nodes / 1e6} million positions`;
      app.report();
    },
    onDone(reply) {
      const [found, known] = [/** @type {Solution} */ (reply), (results.solutions[keyOf(position)] ??= {})];
      const before = known[command];
      // Do not replace a result with a less complete one.
      if (isWhole(found) || (!isWhole(before) && solvedCells(found).length >= solvedCells(before).length)) known[command] = found;
      const isInSight = app.place === place && app.tab === solveTab && command === question();
      if (isInSight && found.pv) app.preview = { owner: "solution-line", moves: found.pv, count: found.pv.length };
    },
  });
}

/** @type {(app: App, solution: Solution | undefined) => string} */
function report(app, solution) {
  const { position, frame } = app;
  if (isOver(position)) return "The game is over.";
  if (position.opening) return "The solver knows no opening rules, so it waits for the end of the opening. Analyse and Hint keep to the rule.";
  if (app.isRunning(question())) return "Solving. It goes on while you do other things.";
  if (!solution) return "A result is a proof. On a large, open board only wins by fours or threats are within reach.";
  const { value, reason, bestmove, cell: cells } = solution;
  if (reason === "exhausted") return `${capitalised(position.turn)} has no win of that kind.`;
  const verdict = reason ? "" : `${capitalised(value)} with perfect play${bestmove ? `, by ${moveName(bestmove, frame)}` : ""}.`;
  if (isWhole(solution)) return verdict;
  const cause = reason === "memory" ? "Out of memory" : "Stopped";
  return `${cause} ${cells ? `with ${solvedCells(solution).length} of ${cells.length} cells solved` : "before the result was known"}. ${verdict}`;
}
