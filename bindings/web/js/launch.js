// Starting an engine, in any kind of worker.

import { EngineError } from "../../page/client.js";
import base64 from "../generated/module-base64.js";
import { Engine } from "./engine.js";

/** @import { Port, Report } from "./engine.js" */
/** @import { StartOptions } from "./types.js" */

/**
 * @typedef {{ module: BufferSource, weights?: Uint8Array }} Setup
 * @typedef {{ ready: true } | { refusal: string }} Greeting A worker's first report.
 */

/**
 * @param {StartOptions} options
 * @param {(setup: Setup, onReport: (report: Greeting | Report) => void) => Port} spawn
 * @returns {Promise<Engine>}
 */
export function launch({ weights }, spawn) {
  return new Promise((resolve, reject) => {
    if (weights !== undefined && !(weights instanceof Uint8Array)) throw new EngineError("file", "weights are a Uint8Array");
    const engine = new Engine((onReport) =>
      spawn({ module: moduleBytes(), weights }, (report) => {
        if ("ready" in report) return resolve(engine);
        if (!("refusal" in report)) return onReport(report);
        reject(new EngineError("file", report.refusal));
        engine.terminate();
      }),
    );
    engine.onEnd = reject;
  });
}

/** The WebAssembly module, not yet compiled. */
function moduleBytes() {
  const characters = atob(base64);
  const bytes = new Uint8Array(characters.length);
  for (let index = 0; index < bytes.length; index++) bytes[index] = characters.charCodeAt(index);
  return bytes;
}
