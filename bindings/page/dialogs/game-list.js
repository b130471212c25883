// The dialog for picking one game from a file or from the book.

import { quoted } from "../client.js";
import { askAboutFile } from "../model/game.js";
import { html, nothing } from "../vendor/lit-html.js";
import { button, fieldOf, listItem } from "../view/controls.js";
import { counted, sentence } from "../view/wording.js";

/** @import { App } from "../app.js" */
/** @import { KeptFile } from "../model/kept.js" */

/**
 * @typedef {{ number: number, moves?: number, result?: string, black?: string, white?: string, event?: string, date?: string, unreadable?: string }} Entry
 * @typedef {{ entry: Entry[], more?: boolean }} Page
 * @typedef {(wanted: string, first: number) => Promise<Page>} Find Returns a page of matching games, starting at number `first`.
 */

const BOOK_PAGE = 100;

/** @type {(app: App, file: KeptFile, bytes: Uint8Array, open: (file: KeptFile) => unknown) => Promise<void>} */
export async function showFileGames(app, file, bytes, open) {
  /** @type {(number: number, more?: string) => KeptFile} */
  const numbered = (number, more = "") => ({ ...file, words: `${file.words.replace(/ number \d+.*/, "")} number ${number}${more}` });
  /** @type {(wanted: string, first: number) => Promise<any>} */
  const find = (wanted, first) => askAboutFile(app.game.client, "games", numbered(first, ` ${quoted(wanted)}`), bytes);
  const page = await find("", 1);
  showGames(app, `${file.name || "The text"} holds ${counted(page.games, "game")}`, page, find, (number) => open(numbered(number)));
}

/** Lists the book's games that reached the position. @type {(app: App, open: (id: number) => unknown) => Promise<void>} */
export async function showBookGames(app, open) {
  /** @type {Entry[]} */
  const games = (await app.game.client.ask("book games")).game.map((/** @type {{ id: number }} */ game) => ({ ...game, number: game.id }));
  games.sort((one, other) => one.number - other.number);
  /** @type {Find} */
  const find = async (wanted, first) => {
    const found = games.filter(({ number, black, white, event, date }) =>
      number >= first && [black, white, event, date].join("\n").toLowerCase().includes(wanted.toLowerCase()));
    return { entry: found.slice(0, BOOK_PAGE), more: found.length > BOOK_PAGE };
  };
  showGames(app, `${counted(games.length, "game")} reached this position`, await find("", 1), find, open);
}

/** @type {(app: App, title: string, page: Page, find: Find, open: (number: number) => unknown) => void} */
function showGames(app, title, page, find, open) {
  let wanted = "";
  /** A search for `#120` jumps to game 120. @type {(first?: number) => Promise<Page>} */
  const search = (first) => (/^#\d{1,7}$/.test(wanted) ? find("", first ?? Math.max(1, Number(wanted.slice(1)))) : find(wanted, first ?? 1));
  /** @param {Event} event */
  const onInput = (event) => {
    const typed = (wanted = fieldOf(event).value.trim());
    app.act(async () => typed === wanted && (page = await search()));
  };
  const showMore = async () => {
    const { entry, more } = await search(page.entry[page.entry.length - 1].number + 1);
    page = { entry: [...page.entry, ...entry], more };
  };
  /** @param {Entry} entry */
  const entryView = ({ number, moves, result, black, white, event, date, unreadable }) => {
    const details = unreadable ? [sentence(unreadable)] : [moves !== undefined && counted(moves, "move"), result, event, date];
    return html`<li>${listItem(`#${number} ${black || white ? `${black ?? "?"} – ${white ?? "?"}` : ""}`, details, () => app.act(() => open(number)))}</li>`;
  };
  app.showDialog({
    title,
    view: () => html`
      <input id="search" type="search" aria-label="Search" placeholder="Player, event, date or #number" @input=${onInput}>
      <ul id="games" class="list">
        ${page.entry.map(entryView)}
        ${page.more ? html`<li>${button("More", () => app.act(showMore), { id: "more" })}</li>` : nothing}
      </ul>
      ${page.entry.length === 0 ? html`<p class="faint">There is no such game.</p>` : nothing}`,
  });
}
