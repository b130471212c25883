// The worker's side: it runs the module, and is the host that `src/lib.rs` calls.

import { Session, bench, initSync } from "../generated/inarow.js";

/** @import { Report, Request } from "./engine.js" */
/** @import { Greeting, Setup } from "./launch.js" */

/**
 * @typedef {object} Platform
 * @property {(report: Greeting | Report) => void} post
 * @property {(milliseconds: number) => Request | undefined} poll Returns a request that has arrived during a search.
 * @property {() => boolean} isStopped
 */

/**
 * @param {Setup} setup
 * @param {Platform} platform
 * @returns {(request: Request) => void} The handler for requests.
 */
export function host({ module, weights }, { post, poll, isStopped }) {
  /** @type {Map<string, Uint8Array>} */
  const files = new Map();
  let hasEnded = false;

  /**
   * Returns the lines of a text request, and handles any other request itself.
   * @param {Request} request
   */
  function take(request) {
    if ("text" in request) return `${request.text.replace(/\n$/, "")}\n`;
    if ("bytes" in request) files.set(request.name, request.bytes);
    else if ("bench" in request) post({ text: bench() });
    else hasEnded = true;
    return "";
  }

  Object.assign(globalThis, {
    inarowHost: {
      isStopped,
      /** @param {string} text */
      write: (text) => post({ text }),
      /** @param {number} milliseconds */
      receive(milliseconds) {
        const request = hasEnded ? undefined : poll(milliseconds);
        const text = request ? take(request) : "";
        return hasEnded ? undefined : text;
      },
      /** @param {string} name */
      readFile(name) {
        const bytes = files.get(name);
        files.delete(name);
        return bytes;
      },
      /** @type {(name: string, bytes: Uint8Array) => void} */
      writeFile: (name, bytes) => post({ name, bytes }),
    },
  });

  initSync({ module });
  try {
    const session = new Session(weights);
    post({ ready: true });
    return (request) => {
      if (!session.send(take(request)) || hasEnded) post({ end: true });
    };
  } catch (error) {
    post({ refusal: error instanceof Error ? error.message : `${error}` });
    return () => {};
  }
}
