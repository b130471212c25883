// Opening a file, pasted text or a link. Files pass through the browser, so the engine never sees a path.

import { askAboutFile } from "../model/game.js";
import { isBlank, keyOfFile, newKept } from "../model/kept.js";
import { commandsOf, isLink } from "../model/link.js";
import { settings } from "../model/settings.js";
import { explain } from "../view/wording.js";
import { showFileGames } from "./game-list.js";

/** @import { App } from "../app.js" */
/** @import { KeptFile } from "../model/kept.js" */

const MAX_MEGABYTES = 64;
const MAX_LINK_BYTES = 64 << 10;
/** Matches SGF and PGN, which may hold stones or comments without any move. */
const HAS_PROPERTIES = /\(\s*;|\[FEN /;

/** @param {App} app */
export function takePastesAndDrops(app) {
  /** @type {(event: Event, data: DataTransfer | null) => void} */
  const receive = (event, data) => {
    const source = data?.files[0] ?? data?.getData("text");
    const isForField = event.target instanceof Element && event.target.closest(typeof source === "string" ? "input, textarea, dialog" : "input");
    if (!source || isForField) return;
    event.preventDefault();
    app.act(() => openSource(app, source));
  };
  addEventListener("paste", (event) => receive(event, event.clipboardData));
  addEventListener("drop", (event) => receive(event, event.dataTransfer));
  addEventListener("dragover", (event) => event.preventDefault());
}

/** @type {(app: App, link: string) => Promise<void>} */
export async function openLink(app, link) {
  const kept = newKept(commandsOf(link));
  // An empty board starts a new game rather than opening a record.
  if (isBlank(kept)) Object.assign(kept, { players: { seat: settings.seat, level: settings.level }, isEngineDue: settings.seat === "second" });
  await app.begin(kept).catch((error) => {
    // The link's board is not loaded, so the cells in the error cannot be named.
    const cause = explain(error.code === "syntax" || /\d,\d/.test(error.message) ? "it holds something that cannot be played" : error, app.frame);
    app.fail(`The link is damaged. ${cause}`);
  });
}

/**
 * @param {App} app
 * @param {File | string} source
 * @param {string} words The arguments for `load`: the rule and the encoding.
 */
export async function openSource(app, source, words = "") {
  const blob = new Blob([source]);
  if (blob.size > MAX_MEGABYTES << 20) throw new Error(`the file is larger than ${MAX_MEGABYTES} MB`);
  const text = await blob.slice(0, MAX_LINK_BYTES).text();
  if (isLink(text)) return openLink(app, text);
  const bytes = new Uint8Array(await blob.arrayBuffer());
  const file = { key: keyOfFile(bytes), name: typeof source === "string" ? "" : source.name, words, countsFromBottom: settings.chess };
  const { games, entry: [first] } = bytes.length > 0 ? await askAboutFile(app.game.client, "games", file, bytes) : { games: 0, entry: [] };
  if (games > 1) return showFileGames(app, file, bytes, (picked) => openFile(app, picked, bytes));
  if (!first || (first.moves === 0 && !HAS_PROPERTIES.test(text))) throw new Error("that holds no moves");
  return openFile(app, file, bytes);
}

/** @type {(app: App, file: KeptFile, bytes: Uint8Array) => Promise<void>} */
export async function openFile(app, file, bytes) {
  // Anything that the file does not specify, such as its rule, comes from the current game.
  const start = [`newgame ${app.position.newgame.split(" opening ")[0]}`];
  await app.begin(newKept(start, { file }), bytes).catch((error) => {
    const playable = error.message.match(/'(moves [1-9]\d*)' loads/)?.[1];
    app.fail(error, playable && { text: "Open it up to there", run: () => openFile(app, { ...file, words: `${file.words} ${playable}` }, bytes) });
  });
}
