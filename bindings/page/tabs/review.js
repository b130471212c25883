// Judging each move of a line.

import { cellName, isSame } from "../model/cells.js";
import { countMoves, sharedLength, upToMove } from "../model/line.js";
import { nodesAlong } from "../model/outline.js";
import { moverOf, wholeLine } from "../model/position.js";
import { lineView } from "../panels/steps.js";
import { html, nothing } from "../vendor/lit-html.js";
import { marked } from "../view/board.js";
import { button } from "../view/controls.js";
import { GRADES, MARKS, faults, graphView, percent, summaryView } from "../view/graph.js";
import { counted } from "../view/wording.js";

/** @import { App, Tab } from "../app.js" */
/** @import { Review, Reviewed } from "../model/kept.js" */
/** @import { Line } from "../model/line.js" */

/** Counts the moves that a review judges, which excludes passes. @param {Line} line */
const countStones = (line) => countMoves(line.filter((action) => action !== "move pass"));

/**
 * The review that shares most with the line on the board, without any moves that have been deleted since.
 * @type {(app: App) => Review | undefined}
 */
function reviewOf({ results, position }) {
  /** @param {Review} review */
  const fit = ({ line }) => sharedLength(line, wholeLine(position));
  const [best] = results.reviews.toSorted((one, other) => fit(other) - fit(one));
  if (!best) return undefined;
  const nodes = nodesAlong(position.root, best.line);
  const line = nodes.at(-1)?.more ? best.line : best.line.slice(0, nodes.length);
  return line.length > 0 ? { line, moves: best.moves.filter(({ number }) => number <= countMoves(line)) } : undefined;
}

/** The verdict on the last move on the board. @type {(app: App, review: Review | undefined) => Reviewed | undefined} */
const verdictOf = ({ position: { played, moves } }, review) =>
  review?.moves.find(({ number }) => number === moves.length && sharedLength(played, review.line) === played.length);

/** @type {Tab} */
export const reviewTab = {
  id: "review",
  name: "Review",

  view(app) {
    const { position } = app;
    const review = reviewOf(app);
    const { line = [], moves = [] } = review ?? {};
    const shown = countMoves(line.slice(0, sharedLength(position.played, line)));
    const faulty = moves.filter(faults);
    const nextFault = faulty.find(({ number }) => number > shown) ?? faulty[0];
    /** @param {number} number */
    const show = (number) => app.act(async () => {
      await app.game.goTo(line);
      await app.game.goTo(upToMove(line, number));
    });
    const isRunning = app.jobs.task?.command === "review";
    return html`
      <div class="row">
        ${button("Review", () => app.act(() => start(app)), { id: "run-review", kind: "primary", isOff: isRunning || countStones(wholeLine(position)) === 0 })}
        ${button("Next mistake", () => show(nextFault.number), { id: "next-fault", isOff: !nextFault, repeats: true })}
      </div>
      <p id="coverage" class="faint">${isRunning ? "Reviewing, from the last move backwards…" : coverage(app, review)}</p>
      ${moves.length > 0 ? [graphView(moves, countMoves(line), shown, show), summaryView(moves)] : nothing}
      ${verdictView(app, verdictOf(app, review))}`;
  },

  layers(app) {
    const move = verdictOf(app, reviewOf(app));
    return [marked(move && !isSame(move.cell, move.best) ? [move.best] : [], "ring", "better")];
  },
};

/** @param {App} app */
function start(app) {
  const { position, results } = app;
  const line = wholeLine(position);
  app.startJob({
    line,
    command: "review",
    status: "Reviewing",
    onDone({ move, note }) {
      /** @type {Reviewed[]} */
      const judged = move.map((/** @type {Reviewed} */ it) => ({
        ...it,
        ...note.find((/** @type {Reviewed} */ { number }) => number === it.number),
        color: moverOf(position, it.number),
      }));
      // If this review was stopped, the moves that it did not reach keep their previous verdicts.
      const before = results.reviews.find((review) => sharedLength(review.line, line) === review.line.length);
      const earlier = before?.moves.filter(({ number }) => number < (judged[0]?.number ?? Infinity)) ?? [];
      results.reviews = [{ line, moves: [...earlier, ...judged] }, ...results.reviews.filter((review) => review !== before)];
    },
  });
}

/** @type {(app: App, review: Review | undefined) => string} */
function coverage({ position }, review) {
  if (!review) return "A review judges each move of the line on the board, in a few seconds.";
  const [{ line, moves }, current] = [review, wholeLine(position)];
  const shared = sharedLength(line, current);
  return [
    moves.length < countStones(line) && `Stopped with ${moves.length} of ${counted(countStones(line), "move")} judged, from the last backwards.`,
    shared < current.length && `The line on the board is not reviewed${shared > 0 ? ` beyond move ${countMoves(line.slice(0, shared))}` : ""}.`,
  ].filter(Boolean).join(" ");
}

/** @type {(app: App, move: Reviewed | undefined) => unknown} */
function verdictView(app, move) {
  if (!move) return nothing;
  const { number, color, cell, best, winrate, grade, mark, drop = 0, pv = [] } = move;
  return html`
    <p id="verdict" aria-live="polite">
      <strong>${number}. ${cellName(cell, app.frame)}</strong> leaves ${color} ${percent(winrate)}.
      ${grade && html`<span class=${grade}>${GRADES[grade].name}, down from ${percent(winrate + drop)}.</span>`}
      ${mark && html`<span class=${mark}>${MARKS[mark]}</span>`}
      ${isSame(cell, best) ? "" : `Better: ${cellName(best, app.frame)}.`}
      ${pv.length > 0 ? "Punished by:" : ""}
    </p>
    ${lineView(app, "refutation", pv)}`;
}
