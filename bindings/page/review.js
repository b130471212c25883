// Judging each move of the line on the board.

import { marked } from "./board.js";
import { cellName, isSame } from "./cells.js";
import { add, byId, emptied, field } from "./dom.js";
import { isMove, keyOf, moverOf } from "./game.js";
import { GRADES, MARKS, drawGraph, drawSummary, faults, percent } from "./graph.js";
import { Stepper } from "./stepper.js";

/** @import { App } from "./app.js" */
/** @import { Cell } from "./cells.js" */
/** @import { Position } from "./game.js" */
/** @import { Judged } from "./graph.js" */

/** @typedef {Judged & { cell: Cell, best: Cell, drop?: number, pv?: Cell[] }} Reviewed */

/** The same wherever on its line the position stands. @param {Position} position */
const lineKey = (position) => keyOf({ ...position, played: [...position.played, ...position.next] });

export class ReviewTab {
  #isWanted = false;
  #isRunning = false;
  /** @type {{ key: string, moves: Reviewed[] } | undefined} */
  #review;

  /** @param {App} app */
  constructor(app) {
    this.app = app;
    this.stepper = new Stepper(app, "refutation", () => this.#current()?.pv ?? []);
    byId("run-review").onclick = () => (this.#isRunning ? app.client.stop() : app.change(() => this.#begin()));
    byId("next-fault").onclick = () => {
      const faulty = this.moves().filter(faults);
      app.moves.showMove((faulty.find(({ number }) => number > app.position.moves.length) ?? faulty[0]).number);
    };
  }

  /** None, unless the review is of the line on the board. */
  moves() {
    return this.#review?.key === lineKey(this.app.position) ? this.#review.moves : [];
  }

  forget() {
    this.stepper.count = 0;
  }

  /** @param {Cell} cell */
  click(cell) {
    this.app.turn.click(cell);
  }

  #begin() {
    [this.#isWanted, this.app.play.awaitsReply] = [true, false];
    return this.app.client.ask(`redo ${this.app.position.next.length}`);
  }

  /** @param {() => boolean} isLatest */
  async think(isLatest) {
    const { app } = this;
    if (!this.#isWanted) return;
    [this.#isWanted, this.#isRunning] = [false, true];
    app.draw();
    try {
      const { move, note } = await app.client.search("review");
      /** @param {Reviewed} judged */
      const complete = (judged) => ({
        ...judged,
        ...note.find((/** @type {Judged} */ { number }) => number === judged.number),
        color: moverOf(app.position, judged.number),
      });
      if (isLatest()) this.#review = { key: lineKey(app.position), moves: move.map(complete) };
    } finally {
      this.#isRunning = false;
      app.moves.draw();
      app.draw();
    }
  }

  draw() {
    const { app } = this;
    const moves = this.moves();
    byId("run-review").textContent = this.#isRunning ? "Stop" : "Review";
    field("run-review").disabled = ![...app.position.played, ...app.position.next].some(isMove);
    field("next-fault").disabled = !moves.some(faults);
    const [graph, summary] = [emptied("graph"), emptied("summary")];
    if (moves.length > 0) {
      const step = moves.filter(({ number }) => number <= app.position.moves.length).length;
      drawGraph(graph, moves, step, (picked) => app.moves.showMove(moves[picked - 1]?.number ?? 0));
      drawSummary(summary, moves);
    }
    this.#drawVerdict();
    this.stepper.draw();
  }

  #drawVerdict() {
    const verdict = emptied("verdict");
    const move = this.#current();
    if (this.#isRunning) return verdict.append("Reviewing, from the last move backwards…");
    if (!move) return verdict.append(this.moves().length ? "Pick a move, on the graph or in the list." : "A review takes a few seconds.");
    const { number, cell, best, winrate, grade, mark, drop = 0 } = move;
    add(verdict, "strong", {}, `${number}. ${cellName(cell, this.app.frame)} `);
    verdict.append(`leaves ${move.color} ${percent(winrate)}. `);
    if (grade) add(verdict, "span", { class: grade }, `${GRADES[grade].name}, down from ${percent(winrate + drop)}. `);
    if (mark) add(verdict, "span", { class: mark }, `${MARKS[mark]} `);
    if (!isSame(cell, best)) verdict.append(`Better: ${cellName(best, this.app.frame)}. `);
    if (move.pv?.length) verdict.append("Punished by:");
  }

  layers() {
    const move = this.#current();
    const hasBetter = move && !isSame(move.cell, move.best) && this.stepper.count === 0;
    return [marked(hasBetter ? [move.best] : [], "ring", "better"), this.stepper.layer()];
  }

  #current() {
    return this.moves().find(({ number }) => number === this.app.position.moves.length);
  }
}
