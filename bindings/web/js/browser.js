import workerSource from "../generated/worker-source.js";
import { Engine } from "./engine.js";
import { compile } from "./module.js";

export { Engine };

const STOP = /^\s*((yx)?stop|# interrupt)\s*$/im;

/**
 * Starts an engine in a worker of its own.
 *
 * A busy worker gets no messages, and shared memory needs special headers. So each request carries a
 * blob's address, which the worker keeps fetching while it searches, and a stop revokes that address.
 */
export async function start() {
  const module = await compile();
  const script = URL.createObjectURL(new Blob([workerSource], { type: "text/javascript" }));
  const worker = new Worker(script);
  worker.postMessage(module);
  const newSignal = () => URL.createObjectURL(new Blob(["go on"]));
  let signal = newSignal();
  return new Engine((onReport) => {
    worker.onmessage = ({ data }) => onReport(data);
    worker.onerror = ({ message }) => onReport({ failure: message });
    return {
      post(request) {
        if ("text" in request && STOP.test(request.text)) {
          URL.revokeObjectURL(signal);
          signal = newSignal();
        }
        worker.postMessage({ request, signal });
      },
      terminate() {
        worker.terminate();
        [script, signal].forEach(URL.revokeObjectURL);
      },
    };
  });
}
