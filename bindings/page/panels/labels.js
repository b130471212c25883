// The tool that labels cells.

import { isSame } from "../model/cells.js";
import { html } from "../vendor/lit-html.js";
import { button, fieldOf } from "../view/controls.js";

/** @import { App, Tool } from "../app.js" */

/** @type {(app: App) => Tool} */
export function labelTool(app) {
  let typed = "";
  const nextLetter = () => [..."ABCDEFGHIJKLMNOPQRSTUVWXYZ"].find((letter) => !app.position.label.some(({ text }) => text === letter)) ?? "?";
  return {
    status: "Click a cell to label it, or a label to remove it",
    view: () => html`
      <div class="row">
        <input id="label-text" aria-label="The label" size="6" placeholder=${nextLetter()}
          @input=${(/** @type {Event} */ event) => (typed = fieldOf(event).value.trim())}>
        ${button("Done", () => app.act(() => (app.tool = undefined)), { id: "done" })}
      </div>`,
    pick: (cell) => app.act(() => app.game.label(cell, app.position.label.some((label) => isSame(label.cell, cell)) ? "" : typed || nextLetter())),
  };
}
