// Keyboard shortcuts. They are inactive in text fields and dialogs.

import { lineTo } from "../model/outline.js";
import { deleteBranch } from "./record.js";
import { step } from "./steps.js";

/** @import { App } from "../app.js" */

/** Goes to another variation of the last move. @type {(app: App, distance: number) => void} */
const sidestep = (app, distance) => app.goTo(() => {
  const { node } = app.position;
  const siblings = node.parent?.children ?? [];
  return lineTo(siblings[siblings.indexOf(node) + distance] ?? node);
});

/** @type {Record<string, ((app: App) => void) | undefined>} */
const KEYS = {
  Home: (app) => step(app, -Infinity),
  ArrowLeft: (app) => step(app, -1),
  ",": (app) => step(app, -1),
  ArrowRight: (app) => step(app, 1),
  ".": (app) => step(app, 1),
  End: (app) => step(app, Infinity),
  ArrowUp: (app) => sidestep(app, -1),
  ArrowDown: (app) => sidestep(app, 1),
  Delete: deleteBranch,
  "Control+z": (app) => app.act(() => app.game.undelete()),
  Escape: (app) => app.act(() => ([app.preview, app.tool] = [undefined, undefined])),
};

/** @param {App} app */
export function takeKeys(app) {
  addEventListener("keydown", (event) => {
    const act = KEYS[event.ctrlKey || event.metaKey ? `Control+${event.key}` : event.key];
    const isInField = event.target instanceof Element && event.target.closest("input:not([type=checkbox]), select, textarea");
    const isHidden = app.dialog || (app.tool?.board && event.key !== "Escape");
    if (!act || event.defaultPrevented || event.altKey || isInField || isHidden) return;
    event.preventDefault();
    if (!event.repeat || act !== deleteBranch) act(app);
  });
}
