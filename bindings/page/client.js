// Commands and their replies, over a WebSocket or a worker. The page and the npm package both use it.

/**
 * @typedef {{ onLine: (line: string) => void, onFile: (bytes: Uint8Array) => void, onEnd: (cause: string) => void }} Listeners
 * @typedef {{ send: (text: string) => void, putFile: (name: string, bytes: Uint8Array) => void }} Transport
 * @typedef {(listeners: Listeners) => Promise<Transport>} Connect
 * @typedef {Record<string, any>} Reply Its keys are in `docs/replies.schema.json`.
 * @typedef {object} Question
 * @property {string[]} lines
 * @property {Uint8Array} file The file that a `save` returned.
 * @property {((line: string) => void) | undefined} onLine
 * @property {(answered: Question) => void} resolve
 * @property {(error: Error) => void} reject
 */

/** The engine's limits. They are checked here, because a transport disconnects if they are exceeded. */
const MAX_FILE_BYTES = 64 << 20;
const MAX_COMMAND_BYTES = 64 << 10;
/** The server disconnects a page that is 64 commands ahead. */
const MAX_AHEAD = 32;
const CLOSING_LINE = /^(ok$|error |\{"ok":)/;

/** A command was refused, and has changed nothing. */
export class EngineError extends Error {
  name = "EngineError";

  /**
   * @param {string} code One of the protocol's, such as `occupied`.
   * @param {string} message
   */
  constructor(code, message) {
    super(message);
    this.code = code;
  }
}

/** Quotes text as command arguments, one per line. @param {string} text */
export const quoted = (text) => text.split(/\r\n|[\r\n]/).map((line) => `"${line.replaceAll('"', '""')}"`).join(" ");

export class Client {
  #transport;
  /** @type {Question[]} */
  #questions = [];
  #isSearching = false;
  /** @type {Error | undefined} */
  #endedBy;

  /** @param {Transport} [transport] Its owner must call `receive`, `receiveFile` and `close`. Without one, call `open`. */
  constructor(transport) {
    this.#transport = transport;
  }

  /**
   * @param {Connect} connect
   * @param {(cause: string) => void} onEnd
   */
  async open(connect, onEnd) {
    this.#transport = await connect({
      onLine: (line) => this.receive(line),
      onFile: (bytes) => this.receiveFile(bytes),
      onEnd: (cause) => {
        this.close(new Error(cause));
        onEnd(cause);
      },
    });
    await this.askAll(["set format json", "set winrate on"]);
  }

  /**
   * Returns the lines of the reply, in either format. An error reply does not reject.
   * @param {string} command
   * @param {(line: string) => void} [onLine]
   */
  async askLines(command, onLine) {
    return (await this.#send(command, onLine)).lines;
  }

  /**
   * Under `format json`, returns the closing object, or rejects with an `EngineError`.
   * @param {string} command
   * @param {(info: any) => void} [onInfo]
   * @returns {Promise<Reply>}
   */
  async ask(command, onInfo) {
    if (new TextEncoder().encode(command).length > MAX_COMMAND_BYTES) throw new EngineError("too-long", "the text is longer than 64 kB");
    /** @param {string} line */
    const onLine = (line) => line.startsWith('{"info":') && onInfo?.(JSON.parse(line).info);
    // A line break in a link's arguments would inject another command.
    return replyOf(await this.#send(command.replace(/[\r\n]/g, " "), onLine));
  }

  /**
   * Calls `ask` for each command. They are pipelined, so a few after a failed one may still run.
   * @param {string[]} commands
   */
  async askAll(commands) {
    const replies = [];
    for (let first = 0; first < commands.length; first += MAX_AHEAD) {
      replies.push(...(await Promise.all(commands.slice(first, first + MAX_AHEAD).map((command) => this.ask(command)))));
    }
    return replies;
  }

  /**
   * Like `ask`, for a command that `stop` can end.
   * @type {Client["ask"]}
   */
  search(command, onInfo) {
    this.#isSearching = true;
    return this.ask(command, onInfo).finally(() => (this.#isSearching = false));
  }

  stop() {
    // If the engine has ended, the search's own promise reports it.
    if (this.#isSearching) this.ask("stop").catch(() => {});
    this.#isSearching = false;
  }

  /**
   * @param {"load" | "games"} command
   * @param {Uint8Array} bytes The contents of the file.
   * @param {string} words The arguments after the file's name.
   * @param {string} name Must be unique among the files that are pending.
   */
  async askAbout(command, bytes, words, name) {
    if (bytes.length > MAX_FILE_BYTES) throw new EngineError("file", "the file is larger than 64 MB");
    this.#transport?.putFile(name, bytes);
    return this.ask(`${command} ${name} ${words}`);
  }

  /**
   * @param {string} name Its extension picks the format.
   * @returns {Promise<Reply & { bytes: Uint8Array, omitted: string[] }>}
   */
  async save(name) {
    const answered = await this.#send(`save ${name}`);
    return { omitted: [], ...replyOf(answered), bytes: answered.file };
  }

  /**
   * Returns whether a question was waiting for the line.
   * @param {string} line
   */
  receive(line) {
    const question = this.#questions[0];
    if (!question) return false;
    question.lines.push(line);
    if (CLOSING_LINE.test(line)) this.#questions.shift()?.resolve(question);
    question.onLine?.(line);
    return true;
  }

  /** @param {Uint8Array} bytes */
  receiveFile(bytes) {
    if (this.#questions[0]) this.#questions[0].file = bytes;
  }

  /**
   * Rejects all pending and future questions.
   * @param {Error} cause
   */
  close(cause) {
    this.#endedBy = cause;
    for (const { reject } of this.#questions.splice(0)) reject(cause);
  }

  /**
   * @param {string} command
   * @param {(line: string) => void} [onLine]
   * @returns {Promise<Question>}
   */
  #send(command, onLine) {
    return new Promise((resolve, reject) => {
      if (this.#endedBy) throw this.#endedBy;
      // Anything else would not get exactly one reply.
      if (/[\r\n]|^[\s,]*(#|$)/.test(command)) throw new Error("ask takes one command, on one line");
      this.#questions.push({ lines: [], file: new Uint8Array(), onLine, resolve, reject });
      this.#transport?.send(command);
    });
  }
}

/** @type {(answered: Question) => Reply} */
function replyOf({ lines }) {
  const { ok, ...reply } = JSON.parse(lines[lines.length - 1]);
  if (!ok) throw new EngineError(reply.error, reply.message);
  return reply;
}
