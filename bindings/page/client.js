// Commands and their replies, over a WebSocket or a worker. The page and the npm package both use it.

/**
 * @typedef {{ onLine: (line: string) => void, onFile: (bytes: Uint8Array) => void, onEnd: (cause: string) => void }} Listeners
 * @typedef {{ send: (text: string) => void, putFile: (name: string, bytes: Uint8Array) => void }} Transport
 * @typedef {(listeners: Listeners) => Promise<Transport>} Connect
 * @typedef {Record<string, any>} Reply Its keys are in `docs/replies.schema.json`.
 * @typedef {object} Question
 * @property {string[]} lines
 * @property {Uint8Array} file What a `save` has sent.
 * @property {((line: string) => void) | undefined} onLine
 * @property {(answered: Question) => void} resolve
 * @property {(error: Error) => void} reject
 */

/** The engine's limits, past which a transport would rather hang up. */
const MAX_FILE_BYTES = 64 << 20;
const MAX_COMMAND_BYTES = 64 << 10;
/** The server hangs up on a page that is 64 commands ahead. */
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

/** Text as a command's arguments, a line each. @param {string} text */
export const quoted = (text) => text.split(/\r\n|[\r\n]/).map((line) => `"${line.replaceAll('"', '""')}"`).join(" ");

export class Client {
  #transport;
  /** @type {Question[]} */
  #questions = [];
  #isSearching = false;
  /** @type {Error | undefined} */
  #endedBy;

  /** @param {Transport} [transport] Its owner calls `receive`, `receiveFile` and `close`; or else use `open`. */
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
   * Gives the lines of the reply, in either format, even if that is an error.
   * @param {string} command
   * @param {(line: string) => void} [onLine]
   */
  async askLines(command, onLine) {
    return (await this.#send(command, onLine)).lines;
  }

  /**
   * Under `format json`, gives the closing object, or rejects with an `EngineError`.
   * @param {string} command
   * @param {(info: any) => void} [onInfo]
   * @returns {Promise<Reply>}
   */
  async ask(command, onInfo) {
    if (new TextEncoder().encode(command).length > MAX_COMMAND_BYTES) throw new EngineError("too-long", "that is longer than 64 kB");
    /** @param {string} line */
    const onLine = (line) => line.startsWith('{"info":') && onInfo?.(JSON.parse(line).info);
    // A line break in a link's words would start a command of its own.
    return replyOf(await this.#send(command.replace(/[\r\n]/g, " "), onLine));
  }

  /**
   * As `ask` for each. A few that follow a refused one may still be carried out.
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
   * @param {"load" | "games"} command
   * @param {Uint8Array} bytes Those of the file that it reads.
   * @param {string} words Any that follow the file's name.
   * @param {string} name Files that wait at the same time need one each.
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
   * Rejects the questions that wait, and all later ones.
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
