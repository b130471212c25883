// The JSON protocol, over a WebSocket or a worker.

/**
 * @typedef {{ onLine: (line: string) => void, onFile: (bytes: Uint8Array) => void, onEnd: (cause: string) => void }} Listeners
 * @typedef {{ send: (text: string) => void, putFile: (name: string, bytes: Uint8Array) => void }} Transport
 * @typedef {(listeners: Listeners) => Promise<Transport>} Connect
 * @typedef {Record<string, any>} Reply Its keys are in `docs/replies.schema.json`.
 * @typedef {{ resolve: (reply: Reply) => void, reject: (error: Error) => void, onInfo?: (info: any) => void }} Question
 */

/** The engine's limits, past which a transport would rather hang up. */
const MAX_FILE_BYTES = 64 << 20;
const MAX_COMMAND_BYTES = 64 << 10;

export class Client {
  /** @type {Transport | undefined} */
  #transport;
  /** @type {Question[]} */
  #questions = [];
  /** @type {Uint8Array} */
  #savedFile = new Uint8Array();
  #isSearching = false;
  #endedBy = "";

  /**
   * @param {Connect} connect
   * @param {(cause: string) => void} onEnd
   */
  async open(connect, onEnd) {
    this.#transport = await connect({
      onLine: (line) => this.#receive(JSON.parse(line)),
      onFile: (bytes) => (this.#savedFile = bytes),
      onEnd: (cause) => {
        this.#endedBy = cause;
        for (const { reject } of this.#questions.splice(0)) reject(new Error(cause));
        onEnd(cause);
      },
    });
    await this.ask("set format json");
  }

  /**
   * @param {string} command
   * @param {(info: any) => void} [onInfo]
   * @returns {Promise<Reply>}
   */
  ask(command, onInfo) {
    return new Promise((resolve, reject) => {
      if (this.#endedBy) throw new Error(this.#endedBy);
      if (new TextEncoder().encode(command).length > MAX_COMMAND_BYTES) throw new Error("that is longer than 64 kB");
      this.#questions.push({ resolve, reject, onInfo });
      // A line break in a link's words would start a command of its own.
      this.#transport?.send(command.replace(/[\r\n]/g, " "));
    });
  }

  /**
   * As `ask`, for a command that `stop` ends.
   * @type {Client["ask"]}
   */
  search(command, onInfo) {
    this.#isSearching = true;
    return this.ask(command, onInfo).finally(() => (this.#isSearching = false));
  }

  stop() {
    // If the engine has ended, the search's own question says so.
    if (this.#isSearching) this.ask("stop").catch(() => {});
    this.#isSearching = false;
  }

  /**
   * @param {Uint8Array} bytes
   * @param {string} words Any that follow the file's name.
   */
  async load(bytes, words = "") {
    if (bytes.length > MAX_FILE_BYTES) throw new Error("the file is larger than 64 MB");
    this.#transport?.putFile("record", bytes);
    await this.ask(`load record ${words}`);
  }

  /**
   * @param {string} name Its extension picks the format.
   * @returns {Promise<{ bytes: Uint8Array, omitted: string[] }>}
   */
  async save(name) {
    const { omitted = [] } = await this.ask(`save ${name}`);
    return { bytes: this.#savedFile, omitted };
  }

  /** @param {Reply} reply */
  #receive(reply) {
    if (!("ok" in reply)) return this.#questions[0]?.onInfo?.(reply.info);
    const question = this.#questions.shift();
    if (reply.ok) question?.resolve(reply);
    else question?.reject(new Error(reply.message));
  }
}
