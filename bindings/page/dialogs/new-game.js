// Choosing the game and its players.

import { newKept } from "../model/kept.js";
import { actingSeat, colorOf } from "../model/position.js";
import { settings } from "../model/settings.js";
import { html } from "../vendor/lit-html.js";
import { button, fieldOf, select } from "../view/controls.js";
import { OPENINGS, RULES } from "../view/wording.js";

/** @import { App } from "../app.js" */
/** @import { Players } from "../model/kept.js" */

const PRESETS = { "Tic-tac-toe": "3 3 3 freestyle", Gomoku: "15 15 5 freestyle", Renju: "15 15 5 renju", Caro: "15 15 5 caro" };
const LEVELS = ["1", "2", "3", "4", "5", "6", "7", "8", "9", "10", "max"];
const PERFECT = ["perfect", "perfect: cannot be beaten"];

/** `words` are the arguments of `newgame`. @type {(words: string, players: Players) => import("../model/kept.js").Kept} */
export const newGame = (words, players) => newKept([`newgame ${words}`], { players, isEngineDue: players.seat === "second" });

/** @param {App} app */
export function showNewGame(app) {
  // The rows, the columns, k and the rule; then the word `opening` and its name.
  let words = app.position.newgame.split(" ");
  const { perfect } = app;
  const players = { seat: settings.seat, level: perfect ? "perfect" : settings.level };
  const choosePerfect = () => {
    if (perfect) [words, players.seat] = [perfect.newgame.split(" "), perfect.seatFor(players.seat)];
  };
  /** @param {Partial<Players>} change */
  const setPlayers = (change) => {
    Object.assign(players, change);
    if (change.level === "perfect") choosePerfect();
    // In another game, or from the other side, the proof promises nothing.
    const isProven = words.join(" ") === perfect?.newgame && perfect.seats.includes(players.seat);
    if (players.level === "perfect" && !isProven) players.level = "max";
    app.draw();
  };
  choosePerfect();
  /** @param {string[]} changed */
  const setWords = (changed) => {
    words = changed;
    setPlayers({});
  };
  /** @type {(label: string, id: string, index: number) => unknown} */
  const number = (label, id, index) => html`
    <label>${label}
      <input id=${id} type="number" min="1" max="32" required .value=${words[index]}
        @input=${(/** @type {Event} */ event) => setWords(words.with(index, fieldOf(event).value))}>
    </label>`;
  const seatNames = () => {
    if (words[5]) return ["first: you open", "second: the engine opens"];
    // White may be to move in a certificate's position.
    return [players.level === "perfect" ? "black" : "black, who begins", "white"];
  };
  app.showDialog({
    title: "New game",
    view: () => html`
      <div class="row" id="presets">
        ${Object.entries(PRESETS).map(([name, preset]) => button(name, () => setWords(preset.split(" ")), { isPressed: preset === words.slice(0, 4).join(" ") }))}
      </div>
      <div class="row">${number("Rows", "rows", 0)}${number("Columns", "cols", 1)}${number("In a row", "k", 2)}</div>
      <div class="row">
        ${select("Rule", "rule", RULES, words[3], (rule) => setWords(words.with(3, rule)))}
        ${select("Opening rule", "opening", [["", "none"], ...Object.entries(OPENINGS)], words[5] ?? "", (name) =>
          setWords([...words.slice(0, 4), ...(name ? ["opening", name] : [])]))}
      </div>
      ${playersView(players, setPlayers, seatNames(), perfect ? [PERFECT, ...LEVELS] : LEVELS)}`,
    action: () => "Start",
    async submit() {
      const proven = players.level === "perfect" ? perfect?.newGame(players.seat) : undefined;
      await app.begin(proven ?? newGame(words.map((word, index) => (index < 3 ? Number(word) : word)).join(" "), players));
      // A later visit may have no strategy.
      Object.assign(settings, proven ? { seat: players.seat } : players, { tab: "play" });
    },
  });
}

/** The dialog for playing on from a record, or for changing the players. @param {App} app */
export function showPlayOn(app) {
  const { game, position } = app;
  const players = { ...(game.kept.players ?? { seat: actingSeat(position), level: settings.level }) };
  const names = position.opening ? ["player 1, who opened", "player 2"] : [colorOf(position, "first"), colorOf(position, "second")];
  /** @param {Partial<Players>} change */
  const setPlayers = (change) => {
    Object.assign(players, change);
    app.draw();
  };
  app.showDialog({
    title: "Play on from here",
    view: () => html`${playersView(players, setPlayers, names, LEVELS)}<p class="faint">Every move of the game stays. New ones are added as a variation.</p>`,
    action: () => "Play",
    submit() {
      game.kept.players = players;
      game.kept.isEngineDue = game.isEnginesTurn;
      app.showDialog();
    },
  });
}

/** @type {(players: Players, set: (change: object) => void, seatNames: string[], levels: (string | string[])[]) => unknown} */
function playersView(players, set, [first, second], levels) {
  return html`
    <div class="row">
      ${select("You play", "seat", [["first", first], ["second", second], ["both", "both sides, or a friend"]], players.seat, (seat) => set({ seat }))}
      ${select("The engine's level", "level", levels, players.level, (level) => set({ level }))}
    </div>`;
}
