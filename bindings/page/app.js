// The page's state. Changes are made one at a time; each is followed by a redraw, a save and any new search.

import { Game } from "./model/game.js";
import { isBlank, newId } from "./model/kept.js";
import { startOf } from "./model/position.js";
import { Searcher } from "./model/searcher.js";
import { settings } from "./model/settings.js";
import { hold, keep, readFile, readGame } from "./model/shelf.js";
import { explain, sentence } from "./view/wording.js";

/** @import { Client, Reply } from "./client.js" */
/** @import { Cell, Frame, Move } from "./model/cells.js" */
/** @import { Kept } from "./model/kept.js" */
/** @import { Line } from "./model/line.js" */
/** @import { Perfect } from "./model/perfect.js" */
/** @import { Task } from "./model/searcher.js" */
/** @import { Layer } from "./view/board.js" */

/**
 * @typedef {object} Tab
 * @property {string} id
 * @property {string} name
 * @property {(app: App) => unknown} view
 * @property {(app: App) => Layer[]} layers
 * @property {(app: App) => string[]} [questions] Quick commands whose replies the tab reads from `App.answers`.
 * @property {(app: App) => Task | undefined} [task] The search that the tab wants to run now.
 *
 * @typedef {object} Tool Receives the clicks on the board while it is active.
 * @property {string} status
 * @property {() => unknown} view
 * @property {(cell: Cell) => void} pick
 * @property {() => string} [board] A diagram to show in place of the game.
 *
 * @typedef {object} Dialog
 * @property {string} title
 * @property {() => unknown} view
 * @property {() => string} [action] The text of the button that submits it.
 * @property {() => unknown} [submit]
 * @property {() => unknown} [onClose]
 *
 * @typedef {Task & { status: string }} Job A long search, which continues when the user moves to another position.
 * @typedef {{ text: string, kind: "error" | "notice", remedy?: { text: string, run: () => unknown } }} Message
 * @typedef {{ owner: string, moves: Move[], count: number }} Preview A line whose first moves are shown, but not played.
 */

/** The longest delay before a search's results are stored. */
const KEEP_MILLISECONDS = 3000;

export class App {
  /** @type {Message | undefined} */
  message;
  /** @type {Dialog | undefined} */
  dialog;
  /** @type {Tool | undefined} */
  tool;
  /** @type {Preview | undefined} */
  preview;
  /** The fifth moves picked so far. @type {Cell[]} */
  offers = [];
  /** The replies to the open tab's questions. @type {Record<string, Reply | undefined>} */
  answers = {};
  /** Why storing the game failed; empty if it succeeded. */
  storageFault = "";

  #view;
  /** @type {Promise<void>} */
  #queue;
  #waiting = 0;
  /** The `place` that the preview, the offers and the answers belong to. */
  #place = "";
  #isDrawDue = false;
  #isKeepDue = false;
  #hasEnded = false;
  /** @type {(() => void) | undefined} */
  #letGo;

  /**
   * @param {Game} game
   * @param {() => Promise<Client>} connect Starts another engine.
   * @param {Tab[]} tabs
   * @param {(app: App) => void} view
   * @param {Perfect} [perfect] Absent unless the engine has a strategy.
   */
  constructor(game, connect, tabs, view, perfect) {
    this.game = game;
    this.tabs = tabs;
    this.perfect = perfect;
    this.#view = view;
    /** @param {unknown} [failure] */
    const onEnd = (failure) => (failure ? this.fail(failure) : this.change());
    /** Runs short searches for the position on the board. @type {Searcher<Task>} */
    this.searcher = new Searcher(connect, onEnd);
    /** @type {Searcher<Job>} */
    this.jobs = new Searcher(connect, onEnd);
    this.#queue = hold(game.kept.id).then((letGo) => void (this.#letGo = letGo));
  }

  get position() {
    return this.game.position;
  }

  get results() {
    return this.game.kept.results;
  }

  get tab() {
    return this.tabs.find(({ id }) => id === settings.tab) ?? this.tabs[0];
  }

  /** @returns {Frame} */
  get frame() {
    return { ...this.position.game, countsFromBottom: settings.chess };
  }

  /** Identifies the position on the board by its game and its line. */
  get place() {
    return [this.game.kept.id, ...this.position.played].join(";");
  }

  /** The `start` and `line` of a task that searches the position on the board. */
  get here() {
    return { start: startOf(this.position), line: this.position.played };
  }

  /** @param {() => unknown} [edit] Runs after earlier changes, and must not read the position before then. */
  change(edit) {
    this.#waiting++;
    document.body.ariaBusy = "true";
    this.#queue = this.#queue.then(async () => {
      await this.#attempt(() => edit?.());
      await this.#attempt(() => this.#consult());
      this.draw();
      await this.#keep();
      if (--this.#waiting > 0) return;
      this.searcher.pursue(this.tabs.map((tab) => tab.task?.(this)).find(Boolean));
      this.draw();
      document.body.ariaBusy = "false";
    });
  }

  /** Queues a change that the user asked for, and clears the last message. @param {() => unknown} edit */
  act(edit) {
    this.change(() => {
      this.message = undefined;
      return edit();
    });
  }

  /** @param {() => Line} line */
  goTo(line) {
    this.act(() => this.game.goTo(line()));
  }

  /** Whether a job is running `command` for the position on the board. @param {string} command */
  isRunning(command) {
    return this.jobs.task?.command === command && `${this.jobs.task.line}` === `${this.position.played}`;
  }

  /** Only one job runs at a time, so this asks before replacing another. @param {Omit<Job, "key" | "start">} job */
  startJob(job) {
    const task = { ...job, key: newId(), start: this.here.start };
    const remedy = { text: "Stop it, and start this", run: () => this.jobs.pursue(task) };
    if (this.jobs.task) this.message = { text: "Another search is still running.", kind: "notice", remedy };
    else this.jobs.pursue(task);
  }

  /**
   * Puts another game on the board. The previous game stays in storage.
   * @param {Kept} kept
   * @param {Uint8Array} [bytes] The contents of the game's file.
   */
  async begin(kept, bytes) {
    const before = this.game;
    const notes = (await this.#replaceGame(kept, bytes, await hold(kept.id))).map(sentence);
    const remedy = { text: "Undo", run: () => this.resume(before.kept, before.bytes) };
    if (!isBlank(before.kept)) this.message = { text: [...notes, "The game before is kept under Open."].join(" "), kind: "notice", remedy };
    else if (notes.length > 0) this.say(notes.join(" "));
  }

  /**
   * Goes back to an earlier game, or to a copy of it if another tab holds it.
   * @param {Kept} kept
   * @param {Uint8Array} [bytes]
   */
  async resume(kept, bytes) {
    const letGo = await hold(kept.id);
    // Another tab may have stored a newer version. Without storage, use the game as given.
    const shelved = await readGame(kept.id).catch(() => undefined);
    const latest = { ...(shelved && shelved.time > kept.time ? shelved : kept), id: letGo ? kept.id : newId() };
    await this.#replaceGame(latest, bytes ?? (await readFile(kept)), letGo ?? (await hold(latest.id)));
    if (!letGo && shelved) this.say("This is a copy, so that another tab can go on with the game.");
  }

  /** @param {Dialog} [dialog] Omit it to close the open dialog. */
  showDialog(dialog) {
    const before = this.dialog;
    // Draw without a dialog first, so that no old values stay in the fields.
    [this.dialog, this.message] = [undefined, undefined];
    this.draw();
    this.dialog = dialog;
    this.change(before?.onClose);
    this.draw();
  }

  /** @param {string} text */
  say(text) {
    this.message = { text, kind: "notice" };
  }

  /** @type {(error: unknown, remedy?: Message["remedy"]) => void} */
  fail(error, remedy) {
    this.message = { text: explain(error, this.frame), kind: "error", remedy };
    this.draw();
  }

  /** Releases the game for other tabs, because its engine has ended. */
  end() {
    this.change(async () => {
      await this.#keep();
      this.#hasEnded = true;
      this.#letGo?.();
    });
  }

  draw() {
    this.#isDrawDue = false;
    if (this.#place !== this.place) [this.#place, this.preview, this.offers, this.answers] = [this.place, undefined, [], {}];
    this.#view(this);
  }

  /** Schedules a redraw and a save. A search may report more often than frames are drawn. */
  report() {
    if (!this.#isDrawDue) requestAnimationFrame(() => this.#isDrawDue && this.draw());
    if (!this.#isKeepDue) setTimeout(() => this.#isKeepDue && this.#keep(), KEEP_MILLISECONDS);
    this.#isDrawDue = this.#isKeepDue = true;
  }

  /**
   * @param {Kept} kept
   * @param {Uint8Array | undefined} bytes
   * @param {(() => void) | undefined} letGo Releases the new game's lock.
   */
  async #replaceGame(kept, bytes, letGo) {
    const { game, notes } = await Game.open(this.game.client, kept, bytes).catch(async (refusal) => {
      letGo?.();
      await this.game.restore();
      throw refusal;
    });
    await this.jobs.stop();
    if (!isBlank(this.game.kept)) await this.#keep();
    this.#letGo?.();
    [this.game, this.#letGo, this.tool] = [game, letGo, undefined];
    this.showDialog();
    return notes;
  }

  async #consult() {
    const questions = this.tab.questions?.(this) ?? [];
    const replies = await this.game.client.askAll(questions);
    if (this.#place !== this.place) this.draw();
    this.answers = Object.fromEntries(questions.map((question, index) => [question, replies[index]]));
  }

  async #keep() {
    if (this.#hasEnded) return;
    [this.#isKeepDue, this.game.kept.time] = [false, Date.now()];
    this.storageFault = await keep(this.game.kept, this.game.bytes).then(() => "", (error) => error?.name ?? "no cause given");
  }

  /** @param {() => unknown} work */
  async #attempt(work) {
    try {
      await work();
    } catch (error) {
      this.fail(error);
    }
  }
}
