// Playing against the engine or a friend.

import { newGame, showPlayOn } from "../dialogs/new-game.js";
import { cellsIn } from "../model/line.js";
import { colorOf, isOver, keyOf } from "../model/position.js";
import { settings } from "../model/settings.js";
import { take } from "../panels/turn.js";
import { html, nothing } from "../vendor/lit-html.js";
import { marked } from "../view/board.js";
import { button } from "../view/controls.js";
import { actionName } from "../view/wording.js";

/** @import { App, Tab } from "../app.js" */
/** @import { Reply } from "../client.js" */
/** @import { Task } from "../model/searcher.js" */

/** Where a hint was last asked for. */
let hintPlace = "";

/** @type {(reply: Reply) => string} */
const actionOf = ({ action, bestmove }) => action ?? `move ${bestmove}`;

/** @param {App} app */
const hintOf = (app) => app.results.hints[keyOf(app.position)];

/** @type {Tab} */
export const playTab = {
  id: "play",
  name: "Play",
  layers: (app) => [marked(cellsIn(hintOf(app) ?? ""), "ring", "better")],
  task: (app) => (app.game.kept.isEngineDue ? moveTask(app) : hintPlace === app.place && !hintOf(app) ? hintTask(app) : undefined),

  view(app) {
    const { position, game: { kept } } = app;
    const isOff = isOver(position) || kept.isEngineDue;
    const hint = button("Hint", () => app.act(() => (hintPlace = app.place)), { id: "hint", isOff });
    const playOn = button(kept.players ? "Change…" : "Play on from here…", () => showPlayOn(app), { id: "play-on" });
    return html`
      ${kept.players ? html`
        <div class="row">
          ${button("Take back", () => app.act(() => takeBack(app)), { id: "take-back", isOff: position.played.length === 0, repeats: true })}
          ${hint}
          ${button("Pass", () => take(app, "move pass"), { id: "pass", isOff })}
          ${button("Engine moves", () => app.act(() => (kept.isEngineDue = !isOver(app.position))), { id: "engine-moves", isOff })}
          ${button("Move now", () => app.searcher.stop(), { id: "move-now", isOff: !kept.isEngineDue })}
        </div>` : html`<div class="row">${playOn}${hint}</div>`}
      <p id="advice" aria-live="polite">${isOff ? "" : `${hintText(app)} ${advice(app)}`.trim()}</p>
      ${kept.players ? html`<div class="row spread"><span id="players" class="faint">${playersName(app)}</span>${playOn}</div>` : nothing}`;
  },
};

/** @param {App} app */
export function playAgainView(app) {
  const { position, perfect, game, game: { kept: { players } } } = app;
  if (!players || !isOver(position)) return nothing;
  const next = () => (perfect?.isSetUp(game) ? perfect.newGame(players.seat) : newGame(position.newgame, players));
  const again = () => app.begin(next()).then(() => (settings.tab = "play"));
  return button("Play again", () => app.act(again), { id: "again", kind: "primary" });
}

/** @param {App} app */
function playersName({ position, game, perfect }) {
  const { seat = "both", level } = game.kept.players ?? {};
  if (seat === "both") return "You play both sides.";
  const hasColor = !position.opening || position.played.some((action) => action.startsWith("choose"));
  const opponent = perfect?.holds(game) ? "perfect play, which cannot be beaten" : `level ${level}`;
  return `You play ${hasColor ? `${colorOf(position, seat)} ${position.opening ? "for now, " : ""}` : ""}against ${opponent}.`;
}

/** @param {App} app */
function hintText(app) {
  const hint = hintOf(app);
  return hint ? `Hint: ${actionName(hint, app.frame)}.` : hintPlace === app.place ? "Looking for a hint…" : "";
}

/** @param {App} app */
function advice({ game, position }) {
  if (!game.kept.players) return "This record is only being read. Walk through it by the arrows, the tree or its moves on the board.";
  const toEnd = position.next.length > 0 ? " The later moves stay, and » goes back to the last." : "";
  if (game.isEnginesTurn) return `The engine waits while you look around. Press “Engine moves” to go on from here, or move for it.${toEnd}`;
  return toEnd && `Make a move to go on from here.${toEnd}`;
}

/** Goes back to the user's last turn. @param {App} app */
async function takeBack({ game }) {
  do await game.goTo(game.position.played.slice(0, -1));
  while (game.isEnginesTurn && game.position.played.length > 0);
}

/** @type {(app: App) => Task} */
function moveTask(app) {
  const { game, place } = app;
  const level = game.kept.players?.level ?? settings.level;
  const command = `go level ${level}`;
  /** @param {string} action */
  const play = async (action) => {
    if (app.place !== place || !game.kept.isEngineDue) return;
    if (level === "max") app.perfect?.note(game, action);
    await game.play(action);
    if (action === "move pass") app.say("The engine has only forbidden moves left, and passes.");
    else if (!action.startsWith("move")) app.say(`The engine ${actionName(action.replace(/^select/, "keep"), app.frame).replace(" ", "s ")}.`);
  };
  return { ...app.here, key: `${command} ${place}`, command, onDone: (reply, { wasReplaced }) => wasReplaced || app.change(() => play(actionOf(reply))) };
}

/** @type {(app: App) => Task} */
function hintTask({ here, place, results, position }) {
  /** @type {Task["onDone"]} */
  const onDone = (reply, { wasStopped }) => {
    if (!wasStopped) results.hints[keyOf(position)] = actionOf(reply);
  };
  return { ...here, key: `hint ${place}`, command: "go level max", onDone };
}
