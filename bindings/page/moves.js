// The game tree: the line of moves, the variations from here, and the comment.

import { add, addButton, byId, field, rebuild } from "./dom.js";
import { isMove, keyOf, withNames } from "./game.js";
import { faults } from "./graph.js";

/** @import { App } from "./app.js" */

/** @type {Record<string, string | undefined>} */
const KEYS = { Home: "first", ArrowLeft: "previous", ",": "previous", ArrowRight: "next", ".": "next", End: "last" };

export class MoveList {
  /** The position that the comment in the box belongs to, while it differs from the record's. */
  #editedAt = "";

  /** @param {App} app */
  constructor(app) {
    this.app = app;
    const steps = { first: -Infinity, previous: -1, next: 1, last: Infinity };
    for (const [id, step] of Object.entries(steps)) byId(id).onclick = () => this.#show(() => app.position.played.length + step);
    addEventListener("keydown", (event) => {
      const id = KEYS[event.key];
      const isTaken = event.defaultPrevented || event.altKey || event.ctrlKey || event.metaKey;
      if (!id || isTaken || (event.target instanceof Element && event.target.closest("input, select, textarea, dialog"))) return;
      event.preventDefault();
      byId(id).click();
    });
    byId("comment").oninput = () => {
      const [key, text] = [(this.#editedAt = keyOf(app.position)), field("comment").value];
      const lines = text.split("\n").map((line) => `"${line.replaceAll('"', '""')}"`);
      app.change(() => key === keyOf(app.position) && app.client.ask(`comment ${lines.join(" ")}`));
    };
    byId("comment").onblur = () => (this.#editedAt = "");
  }

  /** Goes to the position after the move of this number. @param {number} number */
  showMove(number) {
    const counts = this.#line().flatMap((action, index) => (isMove(action) ? [index + 1] : []));
    this.#show(() => counts[number - 1] ?? 0);
  }

  draw() {
    const { position, frame, turn } = this.app;
    const [line, played] = [this.#line(), position.played.length];
    byId("step").textContent = `${position.moves.length} / ${line.filter(isMove).length}`;
    // A disabled button would lose the focus.
    for (const id of ["first", "previous"]) byId(id).ariaDisabled = `${played === 0}`;
    for (const id of ["next", "last"]) byId(id).ariaDisabled = `${played === line.length}`;
    this.#drawLine(line, played);
    rebuild("variations", (row) => {
      if (position.variation.length > 1) row.append("Next: ");
      for (const move of position.variation.length > 1 ? position.variation : []) {
        addButton(row, withNames(`${move}`, frame), () => (typeof move === "string" ? turn.act(move) : turn.click(move)));
      }
    });
    if (this.#editedAt !== keyOf(position)) field("comment").value = position.comment;
  }

  /**
   * @param {string[]} line
   * @param {number} played
   */
  #drawLine(line, played) {
    const grades = new Map(this.app.review.moves().map((move) => [move.number, faults(move)]));
    rebuild("moves", (list) => {
      let number = 0;
      line.forEach((action, index) => {
        // The keys step through the moves, so only one of them is a stop for Tab.
        const isCurrent = index + 1 === played;
        const attributes = { class: index < played ? "" : "ahead", "aria-pressed": isCurrent, tabindex: isCurrent ? 0 : -1 };
        const button = addButton(list, "", () => this.#show(() => index + 1), attributes);
        if (isMove(action)) add(button, "small", {}, ++number);
        const text = withNames(action.replace(/^(move|select) /, ""), this.app.frame);
        add(button, "span", { class: (isMove(action) && grades.get(number)) || "" }, text);
      });
      // Unlike scrollIntoView, this leaves the page itself where it is.
      const current = /** @type {HTMLElement | undefined} */ (list.children[played - 1]);
      list.scrollTop = (current?.offsetTop ?? 0) - list.clientHeight / 2;
    });
  }

  #line() {
    return [...this.app.position.played, ...this.app.position.next];
  }

  /** @param {() => number} count How many actions to show, asked when the change has its turn. */
  #show(count) {
    const { app } = this;
    app.change(() => {
      const step = Math.max(0, Math.min(count(), this.#line().length)) - app.position.played.length;
      app.play.awaitsReply = false;
      return app.client.ask(step < 0 ? `undo ${-step}` : `redo ${step}`);
    });
  }
}
