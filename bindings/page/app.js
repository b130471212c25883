// The page as a whole: one change at a time, then the position, then the open tab's search.

import { AnalysisTab } from "./analysis.js";
import { drawBoard } from "./board.js";
import { Client } from "./client.js";
import { byId, field } from "./dom.js";
import { bindFiles } from "./files.js";
import { capitalised, keyOf, readPosition, withNames } from "./game.js";
import { Keeper, keepSettings, kept } from "./keeper.js";
import { followLink, isLink } from "./link.js";
import { MoveList } from "./moves.js";
import { bindNewGame } from "./new-game.js";
import { PlayTab } from "./play.js";
import { Pointer } from "./pointer.js";
import { ReviewTab } from "./review.js";
import { positionLayers } from "./scene.js";
import { SolveTab } from "./solve.js";
import { TabList } from "./tabs.js";
import { Turn } from "./turn.js";

/** @import { Frame } from "./cells.js" */
/** @import { Connect } from "./client.js" */
/** @import { Position } from "./game.js" */

export class App {
  #queue = Promise.resolve();
  #latestChange = 0;
  #isDrawDue = false;

  /**
   * @param {Client} client
   * @param {Position} position
   */
  constructor(client, position) {
    this.client = client;
    this.position = position;
    this.keeper = new Keeper(client);
    this.turn = new Turn(this);
    this.moves = new MoveList(this);
    this.play = new PlayTab(this);
    this.review = new ReviewTab(this);
    const tabs = { play: this.play, analysis: new AnalysisTab(this), solve: new SolveTab(this), review: this.review };
    this.tabs = new TabList(tabs, () => this.change());
    this.pointer = new Pointer(this, (cell) => this.tabs.current.click(cell));
  }

  /** @returns {Frame} */
  get frame() {
    return { ...this.position.game, countsFromBottom: field("chess").checked };
  }

  /**
   * Stops any search, makes the edit in its turn, and shows the position. Unless another change is
   * waiting by then, the open tab searches.
   * @param {() => unknown} [edit]
   */
  change(edit) {
    const ticket = ++this.#latestChange;
    const isLatest = () => ticket === this.#latestChange;
    this.client.stop();
    document.body.ariaBusy = "true";
    this.#queue = this.#queue.then(async () => {
      await this.#attempt(async () => edit && (this.say(""), await edit()));
      await this.#attempt(() => this.refresh());
      if (!isLatest()) return;
      document.body.ariaBusy = "false";
      await this.#attempt(() => this.tabs.current.think(isLatest));
    });
  }

  /** Reads the position, and drops whatever was found for another. */
  async refresh() {
    const position = await readPosition(this.client);
    if (keyOf(position) !== keyOf(this.position)) [this.turn, ...this.tabs.all].forEach((part) => part.forget());
    this.position = position;
    kept.set("awaits-reply", `${this.play.awaitsReply}`);
    const warning = await this.keeper.keep(position);
    if (warning) this.say(warning, "notice");
    this.moves.draw();
    this.draw();
  }

  /** Draws all but the moves, at once. */
  draw() {
    this.#isDrawDue = false;
    // Typing is a change, which would cut the engine's move short.
    field("comment").readOnly = this.play.isThinking;
    this.turn.draw();
    this.tabs.current.draw();
    this.drawBoard();
  }

  drawBoard() {
    const layers = [...positionLayers(this.position), ...this.turn.layers(), ...this.tabs.current.layers(), ...this.pointer.layers()];
    drawBoard(byId("board"), this.frame, layers);
  }

  /** For reports, which may come faster than frames. */
  drawSoon() {
    if (!this.#isDrawDue) requestAnimationFrame(() => this.#isDrawDue && this.draw());
    this.#isDrawDue = true;
  }

  /**
   * @param {string} text
   * @param {"error" | "notice"} kind
   */
  say(text, kind = "error") {
    Object.assign(byId("message"), { textContent: capitalised(text), className: kind });
  }

  /** @param {() => unknown} work */
  async #attempt(work) {
    try {
      await work();
    } catch (error) {
      this.say(withNames(error instanceof Error ? error.message : `${error}`, this.frame));
    }
  }
}

/** @param {Connect} connect */
export async function run(connect) {
  keepSettings();
  const applyTheme = () => (document.documentElement.style.colorScheme = field("theme").value);
  applyTheme();
  const client = new Client();
  /** @param {string} cause */
  const fail = (cause) => (byId("message").textContent = cause);
  try {
    await client.open(connect, fail);
    for (const command of ["set winrate on", "set seed random", "newgame gomoku"]) await client.ask(command);
  } catch (error) {
    return fail(`${error instanceof Error ? error.message : error}`);
  }

  const app = new App(client, await readPosition(client));
  bindNewGame(app);
  bindFiles(app);
  byId("view").onclick = () => /** @type {HTMLDialogElement} */ (byId("view-dialog")).showModal();
  byId("theme").addEventListener("change", applyTheme);
  for (const id of ["numbers", "chess"]) byId(id).addEventListener("change", () => (app.moves.draw(), app.draw()));

  const followAddress = () => {
    const link = location.hash;
    // The link has served, and a reload is to bring back the game as it then stands.
    history.replaceState(null, "", location.pathname);
    if (isLink(link)) app.change(() => followLink(app, link));
  };
  addEventListener("hashchange", followAddress);
  app.change(async () => {
    await app.keeper.restore();
    app.play.awaitsReply = kept.get("awaits-reply") === "true";
  });
  followAddress();
}
