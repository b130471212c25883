// The results of `defend`, shown in both the Solve and the Book tab.

import { cellName } from "../model/cells.js";
import { isOver, keyOf } from "../model/position.js";
import { html } from "../vendor/lit-html.js";
import { marked } from "../view/board.js";
import { button } from "../view/controls.js";
import { counted, scoreSymbol } from "../view/wording.js";

/** @import { App } from "../app.js" */
/** @import { Defence } from "../model/kept.js" */
/** @import { Layer } from "../view/board.js" */

/** The most moves to list. In a quiet position, every move holds. */
const MAX_NAMED = 12;

/** @param {App} app */
export const defenceOf = ({ results, position }) => results.defences[keyOf(position)];

/** @type {(app: App, text: string) => unknown} */
export const defendButton = (app, text) =>
  button(text, () => app.act(() => defend(app)), { id: "defend", kind: "primary", title: "Find the moves that do not lose", isOff: isOver(app.position) || app.isRunning("defend") });

/** @param {App} app */
function defend(app) {
  const { position, results } = app;
  app.startJob({
    line: position.played,
    command: "defend",
    status: "Looking for the moves that hold",
    onDone({ holds, loses }, { wasStopped }) {
      const before = results.defences[keyOf(position)];
      if (!before || !wasStopped) results.defences[keyOf(position)] = { holds, loses, wasStopped };
    },
  });
}

/** @type {(app: App, defence: Defence) => unknown} */
export function defenceView({ frame }, { holds, loses, wasStopped }) {
  const names = holds.slice(0, MAX_NAMED).map(({ cell }) => cellName(cell, frame)).join(" ") + (holds.length > MAX_NAMED ? " and others" : "");
  const found = holds.length > 0 ? `No loss was found after ${counted(holds.length, "move")}: ${names}.` : "";
  return html`<p id="defence" aria-live="polite">${wasStopped ? "Stopped early. " : ""}${found} Proven to lose: ${holds.length > 0 ? loses.length : "every move"}.</p>`;
}

/** @type {(defence: Defence) => Layer[]} */
export const defenceLayers = ({ holds, loses }) => [
  marked(loses, "dot", "loses"),
  holds.slice(0, MAX_NAMED).flatMap(({ cell, score }) => marked([cell], "mark", `holds ${score.win ? "win" : "candidate"}`, scoreSymbol(score))),
];
