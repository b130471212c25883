// The user's turn: a click on the board, or on one of an opening's buttons.

import { EngineError } from "../client.js";
import { showPlayOn } from "../dialogs/new-game.js";
import { cellName, isSame } from "../model/cells.js";
import { actionFor } from "../model/position.js";

/** @import { App } from "../app.js" */
/** @import { Cell } from "../model/cells.js" */

/** @type {(app: App, action: string) => void} */
export const take = (app, action) => app.act(() => takeAction(app, action));

/** @type {(app: App, cell: Cell) => void} */
export const takeCell = (app, cell) => app.act(() => {
  const { position } = app;
  return position.opening?.may.includes("offer") ? pickOffer(app, cell) : takeAction(app, actionFor(position, cell));
});

/** @type {(app: App, action: string) => Promise<void>} */
async function takeAction(app, action) {
  const { game, position } = app;
  const isPlaying = app.tab.id === "play";
  if (isPlaying && game.kept.isEngineDue) return;
  if (isPlaying && game.kept.players) return game.play(action);
  if (!isPlaying || position.node.children.some((child) => child.action === action)) return game.goTo([...position.played, action]);
  const remedy = { text: "Play on…", run: () => showPlayOn(app) };
  app.message = { text: "This record is only being read. Try moves under Analyse, or play on from here.", kind: "notice", remedy };
}

/** @type {(app: App, cell: Cell) => Promise<void>} */
async function pickOffer(app, cell) {
  const others = app.offers.filter((other) => !isSame(other, cell));
  const picked = others.length < app.offers.length ? others : [...others, cell];
  const action = `offer ${picked.join(" ")}`;
  if (app.game.kept.isEngineDue) return;
  try {
    if (picked.length === app.position.offers) return await takeAction(app, action);
    // An incomplete offer always fails, but the engine reports symmetric moves first, so this detects them.
    if (picked.length > 0) await app.game.client.ask(action);
  } catch (error) {
    if (!(error instanceof EngineError) || error.code !== "opening") throw error;
    const twin = picked[Number(error.message.match(/^offers (\d+) and/)?.[1]) - 1];
    if (twin) return app.fail(`${cellName(cell, app.frame)} is a mirror image of ${cellName(twin, app.frame)}; offer another move`);
  }
  app.offers = picked;
}
