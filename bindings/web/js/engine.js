// The engine as its users see it, whatever kind of worker it runs in.

/**
 * @typedef {{ text: string } | { name: string, bytes: Uint8Array } | { end: true } | { bench: true }} Request
 * @typedef {{ text: string } | { name: string, bytes: Uint8Array } | { end: true } | { failure: string }} Report
 * @typedef {object} Port
 * @property {(request: Request) => void} post
 * @property {() => void} terminate
 * @typedef {object} Question
 * @property {string[]} lines
 * @property {((line: string) => void) | undefined} onLine
 * @property {(lines: string[]) => void} resolve
 * @property {(error: Error) => void} reject
 */

const CLOSING_LINE = /^(ok$|error |\{"ok":)/;

export class Engine {
  /**
   * Is given each line that no `ask` is waiting for.
   * @type {(line: string) => void}
   */
  onLine = () => {};
  /**
   * Is given the file of each `save`, before that command's reply.
   * @type {(name: string, bytes: Uint8Array) => void}
   */
  onFile = () => {};
  /**
   * Is called once the engine has ended, with the cause if it has failed.
   * @type {(failure?: Error) => void}
   */
  onEnd = () => {};

  /** @type {Port} */
  #port;
  /** @type {Question[]} */
  #questions = [];
  #hasEnded = false;

  /**
   * Use `start`.
   * @param {(onReport: (report: Report) => void) => Port} connect
   */
  constructor(connect) {
    this.#port = connect((report) => this.#receive(report));
  }

  /**
   * Sends lines in any dialect. The replies go to `onLine`.
   * @param {string} text
   */
  send(text) {
    this.#port.post({ text });
  }

  /**
   * Sends one native command, and gives its whole reply, the closing line included.
   * @param {string} command
   * @param {(line: string) => void} [onLine] Is given each line as it comes.
   * @returns {Promise<string[]>}
   */
  ask(command, onLine) {
    return new Promise((resolve, reject) => {
      if (this.#hasEnded) throw new Error("the engine has ended");
      if (/[\r\n]|^\s*(#|$)/.test(command)) throw new Error("ask takes one command, on one line");
      this.#questions.push({ lines: [], onLine, resolve, reject });
      this.send(command);
    });
  }

  /** Ends the native searches asked for so far, which reply as usual. The game stays. */
  async stop() {
    await this.ask("stop");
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

  /** Ends the input. The engine ends once it has answered all that came before. */
  end() {
    this.#port.post({ end: true });
  }

  /** Ends the engine at once. */
  terminate() {
    this.#close();
  }

  /** @param {Report} report */
  #receive(report) {
    if ("text" in report) report.text.split("\n").slice(0, -1).forEach((line) => this.#deliver(line));
    else if ("bytes" in report) this.onFile(report.name, report.bytes);
    else this.#close("failure" in report ? new Error(report.failure) : undefined);
  }

  /** @param {string} line */
  #deliver(line) {
    const question = this.#questions[0];
    if (!question) return this.onLine(line);
    question.lines.push(line);
    if (CLOSING_LINE.test(line)) this.#questions.shift()?.resolve(question.lines);
    question.onLine?.(line);
  }

  /** @param {Error} [failure] */
  #close(failure) {
    if (this.#hasEnded) return;
    this.#hasEnded = true;
    this.#port.terminate();
    for (const { reject } of this.#questions.splice(0)) reject(failure ?? new Error("the engine has ended"));
    this.onEnd(failure);
  }
}
