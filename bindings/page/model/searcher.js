// A separate engine for searching. It gets a copy of one line, so a search cannot change the game.

import { route } from "./line.js";
import { startOf } from "./position.js";

/** @import { Client, Reply } from "../client.js" */
/** @import { Line } from "./line.js" */

/**
 * @typedef {object} Task
 * @property {string} key Equal for tasks that do the same work.
 * @property {string[]} start The commands that begin the game.
 * @property {Line} line Leads to the position to search.
 * @property {string} command
 * @property {(info: any) => void} [onInfo]
 * @property {(reply: Reply, how: { wasStopped: boolean, wasReplaced: boolean }) => void} onDone
 */

/** @template {Task} T */
export class Searcher {
  /** The task that is running, or about to. @type {T | undefined} */
  task;
  #isStopped = false;
  /** @type {Client | undefined} */
  #client;
  #queue = Promise.resolve();
  #connect;
  #onEnd;

  /**
   * @param {() => Promise<Client>} connect Called when the first task starts.
   * @param {(failure?: unknown) => void} onEnd Called after each task.
   */
  constructor(connect, onEnd) {
    this.#connect = connect;
    this.#onEnd = onEnd;
  }

  /** Replaces the running task, unless `task` is the same. @param {T | undefined} task */
  pursue(task) {
    if (task?.key === this.task?.key) return;
    this.stop();
    [this.task, this.#isStopped] = [task, false];
    if (task) this.#queue = this.#queue.then(() => this.#run(task)).then(() => this.#onEnd(), this.#onEnd);
  }

  /** Stops the task, which then reports what it has found so far. */
  stop() {
    this.#isStopped = true;
    this.#client?.stop();
    return this.#queue;
  }

  /** @param {T} task */
  async #run(task) {
    try {
      if (task !== this.task) return;
      const client = (this.#client ??= await this.#connect());
      const { played, ...game } = await client.ask("record");
      // A new game would empty the hash table. A new seed lets a level vary its games.
      const isSameGame = `${startOf(game)}` === `${task.start}`;
      await client.askAll([...(isSameGame ? [] : task.start), ...route(isSameGame ? played : [], task.line), "set seed random"]);
      if (task !== this.task) return;
      const reply = client.search(task.command, task.onInfo);
      if (this.#isStopped) client.stop();
      task.onDone(await reply, { wasStopped: this.#isStopped || task !== this.task, wasReplaced: task !== this.task });
    } finally {
      if (task === this.task) this.task = undefined;
    }
  }
}
