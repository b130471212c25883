// Starting the page, with native or WebAssembly engines.

import { App } from "./app.js";
import { Client } from "./client.js";
import { newGame } from "./dialogs/new-game.js";
import { openLink, takePastesAndDrops } from "./dialogs/sources.js";
import { drawPage } from "./layout.js";
import { Game } from "./model/game.js";
import { isLink } from "./model/link.js";
import { Perfect } from "./model/perfect.js";
import { settings } from "./model/settings.js";
import { hold, listGames, ownGame } from "./model/shelf.js";
import { upgrade } from "./model/upgrade.js";
import { takeKeys } from "./panels/keys.js";
import { analysisTab } from "./tabs/analysis.js";
import { bookTab } from "./tabs/book.js";
import { playTab } from "./tabs/play.js";
import { reviewTab } from "./tabs/review.js";
import { solveTab } from "./tabs/solve.js";

/** @import { Connect } from "./client.js" */

/** @param {Connect} connect */
export async function start(connect) {
  /** @type {App | undefined} */
  let app;
  /** @param {unknown} cause */
  const fail = (cause) => (app ? app.fail(cause) : document.body.replaceChildren(cause instanceof Error ? cause.message : `${cause}`));
  const newClient = async () => {
    const client = new Client();
    await client.open(connect, (cause) => {
      fail(cause);
      if (client === app?.game.client) app.end();
    });
    await client.ask("newgame gomoku");
    return client;
  };
  try {
    const client = await newClient();
    const perfect = await Perfect.of(client);
    const { game } = await Game.open(client, perfect?.newGame(settings.seat) ?? newGame("gomoku", { seat: settings.seat, level: settings.level }));
    const hasBook = (await client.ask("options")).option.book !== "off";
    document.body.replaceChildren();
    app = new App(game, newClient, [playTab, analysisTab, solveTab, reviewTab, ...(hasBook ? [bookTab] : [])], drawPage, perfect);
    listen(app);
  } catch (error) {
    fail(error);
  }
}

/** @param {App} app */
function listen(app) {
  const followAddress = () => {
    const link = location.hash;
    // Remove the link from the address, so that a reload restores the current game instead.
    history.replaceState(null, "", location.pathname);
    if (isLink(link)) app.act(() => openLink(app, link));
  };
  const hasLink = isLink(location.hash);
  app.change(async () => {
    // The status panel reports a storage failure.
    const kept = await lastGame(hasLink || app.perfect !== undefined).catch(() => undefined);
    if (kept) await app.resume(kept);
  });
  followAddress();
  addEventListener("hashchange", followAddress);
  addEventListener("beforeunload", (event) => app.storageFault && app.game.kept.edits.length > 0 && event.preventDefault());
  takeKeys(app);
  takePastesAndDrops(app);
}

/**
 * The game to resume: this tab's own, or in a new tab the latest game if no other tab holds it.
 * @param {boolean} hasOther Whether a new tab has been given a game, by a link or a strategy.
 */
async function lastGame(hasOther) {
  await upgrade();
  const own = await ownGame();
  if (own || hasOther) return own;
  const [latest] = await listGames();
  const letGo = latest && (await hold(latest.id));
  letGo?.();
  return letGo && latest;
}
