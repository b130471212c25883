import { Worker } from "node:worker_threads";

import { Engine } from "./engine.js";
import { moduleBytes } from "./module.js";

export { Engine };

/**
 * Starts an engine in a worker of its own.
 * @returns {Promise<Engine>}
 */
export async function start() {
  const options = { workerData: moduleBytes(), execArgv: [], resourceLimits: { stackSizeMb: 64 } };
  const worker = new Worker(new URL("./node-worker.js", import.meta.url), options);
  return new Engine((onReport) => {
    worker.on("message", onReport);
    worker.on("error", (error) => onReport({ failure: `${error}` }));
    return { post: (request) => worker.postMessage(request), terminate: () => worker.terminate() };
  });
}
