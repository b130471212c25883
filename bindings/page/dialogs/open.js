// The Open dialog: a file or text, and the games that the browser keeps.

import { countMoves } from "../model/line.js";
import { forget, listGames } from "../model/shelf.js";
import { html, nothing } from "../vendor/lit-html.js";
import { button, fieldOf, listItem, select } from "../view/controls.js";
import { RULES, actionName, counted, rulesName } from "../view/wording.js";
import { showFileGames } from "./game-list.js";
import { openFile, openSource } from "./sources.js";

/** @import { App } from "../app.js" */
/** @import { Kept } from "../model/kept.js" */

/** A game without names is listed by this many of its first moves. */
const TITLE_MOVES = 6;

/** @param {App} app */
export const showOpen = (app) => app.act(async () => {
  /** @type {File | string} */
  let source = "";
  let [rule, encoding] = ["", ""];
  // The status panel reports a storage failure.
  const recent = await listGames().catch(() => []);
  /** The games to delete when the dialog closes. @type {Set<Kept>} */
  const unwanted = new Set();
  /** @param {Event} event */
  const onSource = (event) => {
    const field = fieldOf(event);
    source = field.files?.[0] ?? field.value;
    for (const other of ["file", "pasted"].filter((id) => id !== field.id)) Object.assign(document.getElementById(other) ?? {}, { value: "" });
  };
  app.showDialog({
    title: "Open a game",
    view: () => html`
      <label>A file: SGF, RenLib, PlayOK, RenjuNet, Piskvork or Yixin <input id="file" type="file" @change=${onSource}></label>
      <label>Or paste moves, a record or a link <textarea id="pasted" rows="2" placeholder="h8 i9 j10" @input=${onSource}></textarea></label>
      <div class="row">
        ${select("Rule", "rule", [["", `the file's, or ${app.position.game.rule}`], ...RULES], rule, (chosen) => (rule = chosen))}
        <label>Encoding, if text is garbled
          <input id="encoding" size="16" placeholder="gbk, shift_jis…" @input=${(/** @type {Event} */ event) => (encoding = fieldOf(event).value.replace(/[^\w-]/g, ""))}>
        </label>
      </div>
      ${otherGamesView(app)}
      ${recent.length > 0 ? html`<h3>Recent games</h3><ul id="recent" class="list">${recent.map((kept) => recentView(app, kept, unwanted))}</ul>` : nothing}`,
    action: () => "Open",
    submit: () => (source === "" ? app.fail("choose a file, or paste a game") : openSource(app, source, `${rule} ${encoding && `encoding ${encoding}`}`)),
    async onClose() {
      for (const kept of unwanted) await forget(kept);
    },
  });
});

/** @param {App} app */
function otherGamesView(app) {
  const { position: { games }, game: { kept: { file }, bytes } } = app;
  if (!games || !file || !bytes) return nothing;
  const show = () => app.act(() => showFileGames(app, file, bytes, (picked) => openFile(app, picked, bytes)));
  return listItem(`Another game of ${file.name || "the same text"}`, [counted(games, "game")], show, { id: "other-games" });
}

/** @type {(app: App, kept: Kept, unwanted: Set<Kept>) => unknown} */
function recentView(app, kept, unwanted) {
  const { shown, file, players, time, edits } = kept;
  const { newgame, black, white, played = [], next = [] } = shown ?? {};
  const line = [...played, ...next];
  const frame = { ...app.frame, rows: parseInt(newgame ?? "15") };
  const moves = line.slice(0, TITLE_MOVES).map((action) => actionName(action, frame)).join(" ") + (line.length > TITLE_MOVES ? " …" : "");
  const title = black || white ? `${black ?? "?"} – ${white ?? "?"}` : file?.name || moves || "No moves";
  const date = new Date(time).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
  const opponent = players && players.seat !== "both" && `against level ${players.level}`;
  const details = [newgame && rulesName(newgame), opponent, counted(countMoves(line), "move"), file && edits.length > 0 && "edited", date];
  const [isOpen, isUnwanted] = [kept.id === app.game.kept.id, unwanted.has(kept)];
  const toggle = () => app.act(() => unwanted.delete(kept) || unwanted.add(kept));
  return html`
    <li class=${isUnwanted ? "unwanted" : ""}>
      ${listItem(title, details, () => (isOpen ? app.showDialog() : app.act(() => app.resume(kept))), { isOff: isUnwanted, isPressed: isOpen })}
      ${isOpen ? nothing : button(isUnwanted ? "Undo" : "Delete", toggle, { kind: "forget" })}
    </li>`;
}
