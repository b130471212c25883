// The package's public API, which is the same for every kind of worker.

import { Client, EngineError, quoted } from "../../page/client.js";
import { Styles, isStyle } from "./styles.js";
import { cell, cells, named, word } from "./words.js";

/** @import * as T from "./types.js" */

/**
 * @typedef {{ text: string } | { name: string, bytes: Uint8Array } | { end: true } | { bench: true }} Request
 * @typedef {{ text: string } | { name: string, bytes: Uint8Array } | { end: true } | { failure: string }} Report
 * @typedef {object} Port
 * @property {(request: Request) => void} post
 * @property {() => void} terminate
 */

/** The typed methods are the protocol's commands. A failed command rejects with an `EngineError`. */
export class Engine {
  /**
   * Receives each line that no command is waiting for.
   * @type {(line: string) => void}
   */
  onLine = () => {};
  /**
   * Receives the file of each `save`, before that command's reply.
   * @type {(name: string, bytes: Uint8Array) => void}
   */
  onFile = () => {};
  /**
   * Called when the engine has ended, with the cause if it failed.
   * @type {(failure?: Error) => void}
   */
  onEnd = () => {};

  /** @type {Port} */
  #port;
  #client = new Client(this);
  #styles = new Styles();
  #loadCount = 0;
  #hasEnded = false;

  /**
   * Use `start`.
   * @param {(onReport: (report: Report) => void) => Port} connect
   */
  constructor(connect) {
    this.#port = connect((report) => this.#receive(report));
  }

  /** @param {T.Options} options If one is invalid, the others are still set. */
  async set(options) {
    const commands = Object.entries(options).filter(([, value]) => value !== undefined).map(([name, value]) => {
      if (isStyle(name)) throw new EngineError("bad-option", `${name} only affects the replies of ask; set it with ask`);
      return `set ${word(name)} ${typeof value === "boolean" ? (value ? "on" : "off") : word(value)}`;
    });
    await Promise.all(commands.map((command) => this.#call(command)));
  }

  /**
   * @param {T.Rules | T.Rule | "tictactoe" | "gomoku"} game
   * @param {{ opening?: string }} [options]
   */
  async newgame(game, options = {}) {
    const parts = typeof game === "string" ? [game] : [game.rows, game.cols, game.k, game.rule ?? "freestyle"];
    await this.#call(`newgame ${parts.map(word).join(" ")} ${named(options)}`);
  }

  /**
   * @param {string | T.Stones} stones A diagram such as `x../.o./...`, or lists.
   * @param {T.Color} [turn]
   */
  async setup(stones, turn) {
    const words = typeof stones === "string" ? `${word(stones)} ${turn ? word(turn) : ""}` : named({ ...stones, turn });
    await this.#call(`setup ${words}`);
  }

  /** @type {(played: T.CellLike) => Promise<T.Ending>} */
  async move(played) {
    return this.#call(`move ${cell(played)}`);
  }

  /**
   * Plays all of the moves, or none if one is illegal.
   * @type {(played: readonly T.CellLike[]) => Promise<T.Ending>}
   */
  async moves(played) {
    return this.#call(`moves ${cells(played)}`);
  }

  async undo(count = 1) {
    await this.#call(`undo ${word(count)}`);
  }

  /** @returns {Promise<T.Ending>} */
  async redo(count = 1) {
    return this.#call(`redo ${word(count)}`);
  }

  /** @param {T.Color} color */
  async choose(color) {
    await this.#call(`choose ${word(color)}`);
  }

  /** @param {number} count */
  async declare(count) {
    await this.#call(`declare ${word(count)}`);
  }

  /** @param {readonly T.CellLike[]} offers */
  async offer(offers) {
    await this.#call(`offer ${cells(offers)}`);
  }

  /** @type {(offer: T.CellLike) => Promise<T.Ending>} */
  async select(offer) {
    return this.#call(`select ${cell(offer)}`);
  }

  /**
   * Chooses a move at `level`, or else at the current one, and plays it.
   * @param {T.SearchOptions & Pick<T.Options, "level">} [options]
   * @returns {Promise<T.Play>}
   */
  async go({ onInfo, ...options } = {}) {
    return this.#call(`go ${named(options)}`, onInfo);
  }

  /**
   * Searches at full strength, and plays nothing.
   * @param {T.SearchOptions & { multipv?: number }} [options]
   * @returns {Promise<T.Analysis>}
   */
  async analyze({ onInfo, ...options } = {}) {
    /** @type {T.Info[]} */
    const lines = [];
    const reply = await this.#call(`analyze ${named(options)}`, (/** @type {T.Info} */ info) => {
      lines.splice((info.multipv ?? 1) - 1, Infinity, info);
      onInfo?.(info);
    });
    return { ...reply, lines };
  }

  /**
   * @param {T.SolveOptions} [options]
   * @returns {Promise<T.Solution>}
   */
  async solve({ scope, onInfo, ...options } = {}) {
    return this.#call(`solve ${scope ? word(scope) : ""} ${named(options)}`, onInfo);
  }

  /**
   * @param {T.Limits & { from?: number }} [options]
   * @returns {Promise<T.Review>}
   */
  async review(options = {}) {
    return this.#call(`review ${named(options)}`);
  }

  /**
   * Counts the move sequences of this length; undefined if it is stopped.
   * @type {(depth: number) => Promise<number | undefined>}
   */
  async perft(depth) {
    return (await this.#call(`perft ${word(depth)}`)).nodes;
  }

  /** @returns {Promise<T.Status>} */
  status() {
    return this.#call("status");
  }

  /** @type {(options?: { compact?: boolean }) => Promise<string>} */
  async show(options = {}) {
    return (await this.#call(`show ${named(options)}`)).show.join("\n");
  }

  /** @returns {Promise<T.Cell[]>} */
  async legal() {
    return (await this.#call("legal")).legal;
  }

  /** @returns {Promise<T.Cell[]>} */
  async forbidden() {
    return (await this.#call("forbidden")).forbidden;
  }

  /** @returns {Promise<T.Evaluation>} */
  eval() {
    return this.#call("eval");
  }

  /** @returns {Promise<T.Threat[]>} */
  async threats() {
    return (await this.#call("threats")).threat;
  }

  /** @returns {Promise<T.GameRecord>} */
  record() {
    return this.#call("record");
  }

  /**
   * The known moves from here. A pass or an opening decision is given as its command.
   * @returns {Promise<(T.Cell | string)[]>}
   */
  async variations() {
    return (await this.#call("variations")).variation;
  }

  /**
   * Returns the position's comment, after replacing it with `text` if that is given.
   * @type {(text?: string) => Promise<string>}
   */
  async comment(text) {
    const written = text === undefined ? undefined : this.#call(`comment ${quoted(text)}`);
    return (await Promise.all([this.#call("comment"), written]))[0].comment;
  }

  /**
   * @param {Uint8Array | string} record In any format.
   * @param {T.LoadOptions} [options]
   * @returns {Promise<T.Loaded>}
   */
  async load(record, { rule, ...options } = {}) {
    const bytes = typeof record === "string" ? new TextEncoder().encode(record) : record;
    if (!(bytes instanceof Uint8Array)) throw new EngineError("file", "a record is a string or a Uint8Array");
    const words = `${rule ? word(rule) : ""} ${named(options)}`;
    return this.#typedClient().askAbout("load", bytes, words, `record-${++this.#loadCount}`);
  }

  /**
   * @param {string} format An extension, such as `sgf`.
   * @returns {Promise<T.Saved>}
   */
  async save(format) {
    return this.#typedClient().save(`game.${word(format)}`);
  }

  /** Stops the native searches requested so far, which then reply as usual. It never rejects. */
  async stop() {
    // If the engine ends first, nothing is left to stop, and the searches' own promises say so.
    await this.#client.askLines("stop").catch(() => {});
  }

  /**
   * Sends one native command, and returns its whole reply with the closing line. An error reply does not reject.
   * @param {string} command
   * @param {(line: string) => void} [onLine] Receives each line as it arrives.
   * @returns {Promise<string[]>}
   */
  async ask(command, onLine) {
    this.#restyle(this.#styles.beforeAsking(command));
    return this.#client.askLines(command, onLine);
  }

  /**
   * Sends lines in any dialect. The replies go to `onLine`.
   * @param {string} text
   */
  send(text) {
    this.#port.post({ text });
  }

  /**
   * Provides the file that the next `load NAME` reads.
   * @param {string} name
   * @param {Uint8Array} bytes
   */
  putFile(name, bytes) {
    this.#port.post({ name, bytes });
  }

  /** Runs `inarow bench`, whose report goes to `onLine`. */
  bench() {
    this.#port.post({ bench: true });
  }

  /** Ends the input. The engine ends once it has answered all earlier commands. */
  end() {
    this.#port.post({ end: true });
  }

  /** Ends the engine at once. Pending commands reject. */
  terminate() {
    this.#close();
  }

  /** @type {(command: string, onInfo?: (info: any) => void) => Promise<any>} */
  #call(command, onInfo) {
    return this.#typedClient().ask(command, onInfo);
  }

  #typedClient() {
    this.#restyle(this.#styles.beforeTyped());
    return this.#client;
  }

  /** @param {string[]} commands They fail only if the engine has ended, which the next command reports. */
  #restyle(commands) {
    for (const command of commands) this.#client.askLines(command).catch(() => {});
  }

  /** @param {Report} report */
  #receive(report) {
    if ("text" in report) {
      for (const line of report.text.split("\n").slice(0, -1)) if (!this.#client.receive(line)) this.onLine(line);
    } else if ("bytes" in report) {
      this.#client.receiveFile(report.bytes);
      this.onFile(report.name, report.bytes);
    } else {
      this.#close("failure" in report ? new Error(report.failure) : undefined);
    }
  }

  /** @param {Error} [failure] */
  #close(failure) {
    if (this.#hasEnded) return;
    this.#hasEnded = true;
    this.#port.terminate();
    this.#client.close(failure ?? new Error("the engine has ended"));
    this.onEnd(failure);
  }
}
