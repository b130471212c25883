// The game tree. It lives in an engine that never searches, and each change is logged in `kept.edits`.

import { quoted } from "../client.js";
import { VERSION } from "./kept.js";
import { lineAfter, route } from "./line.js";
import { nodesAlong } from "./outline.js";
import { actingSeat, isOver, readPosition, wholeLine } from "./position.js";

/** @import { Client } from "../client.js" */
/** @import { Cell } from "./cells.js" */
/** @import { Kept, KeptFile } from "./kept.js" */
/** @import { Line } from "./line.js" */
/** @import { Position } from "./position.js" */

/** The engine's name for the opened file. Saving under that name replaces one game in it. @param {KeptFile} file */
export const openedName = ({ name }) => `opened${name.match(/\.\w+$/)?.[0] ?? ".txt"}`;

/**
 * Runs `work` with rows counted as on the board's labels, which matters for move strings in files.
 * @template T
 * @param {Client} client
 * @param {boolean} countsFromBottom
 * @param {() => Promise<T>} work
 */
async function withCoords(client, countsFromBottom, work) {
  await client.ask(`set coords ${countsFromBottom ? "chess" : "zero"}`);
  return work().finally(() => client.ask("set coords zero"));
}

/** @type {(client: Client, command: "load" | "games", file: KeptFile, bytes: Uint8Array) => ReturnType<Client["ask"]>} */
export const askAboutFile = (client, command, file, bytes) =>
  withCoords(client, file.countsFromBottom, () => client.askAbout(command, bytes, file.words, openedName(file)));

/**
 * Builds a kept game in the engine.
 * @param {Client} client
 * @param {Kept} kept
 * @param {Uint8Array} [bytes]
 */
async function rebuild(client, { version, start, file, edits, shown }, bytes = new Uint8Array()) {
  if (version > VERSION) throw new Error("that game was kept by a later release of this page");
  await client.askAll(["set branches on", ...start]);
  /** @type {{ notes?: string[] }} */
  const { notes = [] } = file ? await askAboutFile(client, "load", file, bytes) : {};
  const begun = await client.ask("record");
  const { played, next } = shown ?? begun;
  const line = [...played, ...next];
  // The book received these comments and labels when they were made, and may have newer ones by now.
  const [{ option }] = await client.askAll(["options", "set remember off"]);
  await client
    .askAll([...route(begun.played, []), ...edits, ...route(lineAfter(edits), line), ...route(line, played)])
    .finally(() => client.ask(`set remember ${option.remember}`));
  return notes;
}

export class Game {
  /**
   * @param {Client} client
   * @param {Kept} kept
   * @param {Uint8Array | undefined} bytes The contents of the game's file.
   * @param {Position} position
   */
  constructor(client, kept, bytes, position) {
    this.client = client;
    this.kept = kept;
    this.bytes = bytes;
    this.position = position;
    this.#noteShown();
  }

  /**
   * If this fails, the caller must restore the engine's previous game.
   * @type {(client: Client, kept: Kept, bytes?: Uint8Array) => Promise<{ game: Game, notes: string[] }>}
   */
  static async open(client, kept, bytes) {
    const notes = await rebuild(client, kept, bytes);
    return { game: new Game(client, kept, bytes, await readPosition(client)), notes };
  }

  /** Rebuilds the game in the engine from `kept`. */
  async restore() {
    await rebuild(this.client, this.kept, this.bytes);
    await this.#read();
  }

  get isEnginesTurn() {
    const seat = this.kept.players?.seat ?? "both";
    return seat !== "both" && seat !== actingSeat(this.position) && !isOver(this.position);
  }

  get hasDeleted() {
    return this.kept.edits.includes("delete");
  }

  /** Shows the end of a line, and adds any of its actions that the tree lacks. @param {Line} line */
  async goTo(line) {
    const [isKnown, commands] = [nodesAlong(this.position.root, line).length === line.length, route(this.position.played, line)];
    if (commands.length === 0) return;
    await this.#run(commands);
    this.kept.isEngineDue = false;
    if (!isKnown) this.#write(this.position.played);
  }

  /** Takes an action, which the engine then answers if it has the next turn. @param {string} action */
  async play(action) {
    await this.goTo([...this.position.played, action]);
    this.kept.isEngineDue = this.isEnginesTurn;
  }

  /**
   * @param {Line} line Leads to the position to comment on; the engine may have moved since.
   * @param {string} text
   */
  async comment(line, text) {
    const [{ edits }, { played }, command] = [this.kept, this.position, `comment ${quoted(text)}`];
    await this.#run([...route(played, line), command, ...route(line, played)]);
    // Each keystroke sends the whole comment, so log only the latest.
    if (edits.at(-1)?.startsWith("comment ") && route(lineAfter(edits), line).length === 0) edits.pop();
    this.#write(line, command);
  }

  /** @type {(cell: Cell, text: string) => Promise<void>} */
  label(cell, text) {
    return this.#edit(`label ${cell} ${quoted(text)}`);
  }

  promote() {
    return this.#edit("promote");
  }

  async delete() {
    await this.#edit("delete");
    this.kept.isEngineDue = false;
  }

  /** Undoes the last deletion, and keeps all later edits. */
  async undelete() {
    const { edits } = this.kept;
    const index = edits.lastIndexOf("delete");
    if (index < 0) return;
    edits[index] = "undo 1";
    await this.restore();
    await this.goTo(lineAfter(edits.slice(0, index)));
  }

  /**
   * @param {string} name Its extension picks the format.
   * @param {boolean} countsFromBottom
   */
  async save(name, countsFromBottom) {
    const { client, position } = this;
    // A format without a tree ends at the position shown.
    const end = /\.(sgf|lib)$/i.test(name) ? position.played : wholeLine(position);
    await client.askAll(route(position.played, end));
    return withCoords(client, countsFromBottom, () => client.save(name)).finally(() => client.askAll(route(end, position.played)));
  }

  /** @param {string} command */
  async #edit(command) {
    const { played } = this.position;
    await this.#run([command]);
    this.#write(played, command);
  }

  /** Runs all of the commands, or none. @param {string[]} commands */
  async #run(commands) {
    try {
      await this.client.askAll(commands);
    } catch (refusal) {
      if (commands.length > 1) await this.restore();
      throw refusal;
    }
    await this.#read();
  }

  /** @type {(line: Line, ...commands: string[]) => void} */
  #write(line, ...commands) {
    this.kept.edits.push(...route(lineAfter(this.kept.edits), line), ...commands);
  }

  async #read() {
    this.position = await readPosition(this.client);
    this.#noteShown();
  }

  #noteShown() {
    const { newgame, black, white, played, next } = this.position;
    this.kept.shown = { newgame, black, white, played, next };
  }
}
