// The status panel: whose turn it is, the opening decisions available, and messages.

import { COLORS } from "../model/cells.js";
import { actingSeat, colorOf, isOver } from "../model/position.js";
import { html, nothing } from "../vendor/lit-html.js";
import { button, chip } from "../view/controls.js";
import { capitalised, counted, rulesName } from "../view/wording.js";
import { take } from "./turn.js";

/** @import { App } from "../app.js" */

/** The most fifth moves that get a button. Yamaguchi sets no limit. @type {Record<string, number>} */
const MAX_DECLARED = { "soosyrv-8": 8, yamaguchi: 12 };

/** @type {(app: App, extra: unknown) => unknown} */
export function statusView(app, extra) {
  const { position, tool, storageFault } = app;
  const { result, opening, turn, stated } = position;
  // Show the colour of the next stone, whoever places it, but no colour for a swap.
  const isSwap = opening?.may.some((kind) => kind === "choose" || kind === "declare");
  const color = isOver(position) ? COLORS.find((it) => result.startsWith(it)) : isSwap ? undefined : turn;
  const names = COLORS.filter((it) => position[it]).map((it) => html` · ${chip(it)}<bdi>${position[it]}</bdi>`);
  return html`
    <div class="row spread">
      <p id="status" class=${app.game.kept.isEngineDue ? "thinking" : ""} aria-live="polite">${
        color && !tool ? chip(color) : nothing}${tool?.status ?? situation(app)}</p>
      ${tool ? nothing : extra}
      <p id="facts" class="faint">${rulesName(position.newgame)}${names}${stated ? ` · recorded result: ${stated}` : ""}</p>
    </div>
    ${tool ? tool.view() : decisionsView(app)}
    ${jobView(app)}
    ${storageFault ? html`<p id="unkept" class="error">The browser does not keep this game (${storageFault}). Save it to a file.</p>` : nothing}
    ${app.dialog ? nothing : messageView(app)}`;
}

/** @param {App} app */
export function messageView(app) {
  const { text, kind, remedy } = app.message ?? {};
  const remedyView = remedy ? button(remedy.text, () => app.act(remedy.run), { id: "remedy" }) : nothing;
  return html`<p id="message" role="alert" class=${kind ?? "unseen"}>${text}${remedyView}</p>`;
}

/** @param {App} app */
function situation({ position, game, offers: picked }) {
  const { opening, offers, turn, result, legal } = position;
  const seat = game.kept.players?.seat ?? "both";
  if (isOver(position)) {
    if (seat === "both" || result === "draw") return capitalised(result);
    return `${capitalised(result)}: ${result.startsWith(colorOf(position, seat)) ? "you have won" : "the engine has won"}`;
  }
  if (game.kept.isEngineDue) return "The engine is thinking";
  if (!opening) {
    if (legal.length === 0) return `${capitalised(turn)} has only forbidden moves left, and must pass`;
    return `${capitalised(turn)} to move${seat === "both" ? "" : game.isEnginesTurn ? ": the engine's turn" : ": your turn"}`;
  }
  /** @type {Record<string, string>} */
  const tasks = {
    move: `place a ${turn} stone`,
    choose: `take a colour${offers && opening.may.length === 1 ? ` (${counted(offers, "fifth move")})` : ""}`,
    declare: "name the number of fifth moves",
    offer: `offer ${counted(offers ?? 0, "fifth move")} (${picked.length} picked)`,
    select: "keep one of the offers",
  };
  const player = actingSeat(position) === "first" ? "Player 1" : "Player 2";
  return `${seat === "both" ? player : game.isEnginesTurn ? "The engine's turn" : "Your turn"}: ${opening.may.map((kind) => tasks[kind]).join(", or ")}`;
}

/** @param {App} app */
function decisionsView(app) {
  const { may = [], name = "" } = (!app.game.kept.isEngineDue && app.position.opening) || {};
  const counts = Array.from({ length: may.includes("declare") ? MAX_DECLARED[name] : 0 }, (_, index) => index + 1);
  const decisions = [
    ...(may.includes("choose") ? COLORS : []).map((color) => button(`Take ${color}`, () => take(app, `choose ${color}`))),
    ...counts.map((count) => button(count, () => take(app, `declare ${count}`))),
  ];
  return decisions.length > 0 ? html`<div id="decisions" class="row">${decisions}</div>` : nothing;
}

/** Shows the running job, whatever position is on the board. @param {App} app */
function jobView(app) {
  const { task: job } = app.jobs;
  if (!job) return nothing;
  const isHere = `${job.line}` === `${app.position.played}`;
  return html`
    <div id="job" class="row">
      <span class="thinking">${job.status}</span>
      ${isHere ? nothing : button("Go there", () => app.goTo(() => job.line), { id: "show-job" })}
      ${button("Stop", () => app.jobs.stop(), { id: "stop" })}
    </div>`;
}
