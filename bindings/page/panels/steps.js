// Stepping through the game or, while one is shown, through a line that has not been played.

import { moveName } from "../model/cells.js";
import { countMoves } from "../model/line.js";
import { actionFor, wholeLine } from "../model/position.js";
import { html, nothing } from "../vendor/lit-html.js";
import { button } from "../view/controls.js";

/** @import { App } from "../app.js" */
/** @import { Move } from "../model/cells.js" */

/** @type {(app: App, distance: number) => void} */
export const step = (app, distance) => app.act(() => {
  const { preview, position } = app;
  if (preview) preview.count = Math.max(0, Math.min(preview.count + distance, preview.moves.length));
  else return app.game.goTo(wholeLine(position).slice(0, Math.max(0, position.played.length + distance)));
});

/**
 * Shows the first moves of a line on the board, or hides them if they are shown already.
 * @type {(app: App, owner: string, moves: Move[], count?: number) => void}
 */
export const togglePreview = (app, owner, moves, count) => app.act(() => {
  const isShown = app.preview?.owner === owner && app.preview.count === (count ?? app.preview.count);
  app.preview = isShown ? undefined : { owner, moves, count: count ?? moves.length };
});

/** A button for each move of a line from the position. @type {(app: App, owner: string, moves: Move[]) => unknown} */
export function lineView(app, owner, moves) {
  const shown = app.preview?.owner === owner ? app.preview.count : 0;
  const buttons = moves.map((move, index) =>
    button(html`<small>${index + 1}</small>${moveName(move, app.frame)}`, () => togglePreview(app, owner, moves, index + 1), { isPressed: index < shown }));
  return moves.length > 0 ? html`<div id=${owner} class="chips">${buttons}</div>` : nothing;
}

/** @param {App} app */
export function stepsView(app) {
  const { preview, position } = app;
  const [isFirst, isLast] = preview ? [preview.count === 0, preview.count === preview.moves.length] : [position.played.length === 0, position.next.length === 0];
  /** @type {(id: string, symbol: string, label: string, key: string, distance: number) => unknown} */
  const stepper = (id, symbol, label, key, distance) =>
    button(symbol, () => step(app, distance), { id, label, kind: "step", title: `${label} (${key})`, isOff: distance < 0 ? isFirst : isLast, repeats: true });
  const add = () => app.goTo(() => {
    const actions = app.preview?.moves.slice(0, app.preview.count).map((move, index) => (index ? `move ${move}` : actionFor(app.position, move)));
    return [...app.position.played, ...(actions ?? [])];
  });
  return html`
    <nav aria-label="Moves">
      ${preview ? button("Hide", () => app.act(() => (app.preview = undefined)), { id: "hide-line", title: "Back to the game (Esc)" }) : nothing}
      ${stepper("first", "«", "Start", "Home", -Infinity)}${stepper("previous", "‹", "Back", "←", -1)}
      <output id="step">${preview ? `+${preview.count} / ${preview.moves.length}` : `${position.moves.length} / ${countMoves(wholeLine(position))}`}</output>
      ${stepper("next", "›", "Forward", "→", 1)}${stepper("last", "»", "End", "End", Infinity)}
      ${preview ? button("Add", add, { id: "add-line", title: "Add these moves to the game", isOff: isFirst }) : nothing}
    </nav>`;
}
