import sources from "../generated/worker-sources.js";
import { Engine } from "./engine.js";
import { moduleBytes } from "./module.js";

export { Engine };

/** Starts an engine in a worker of its own. */
export async function start() {
  // With a blob's address, the relay of a page that is opened as a file could not share its own blobs.
  const relay = new Worker(`data:text/javascript,${encodeURIComponent(sources.relay)}`);
  relay.postMessage({ source: sources.worker, module: moduleBytes() });
  return new Engine((onReport) => {
    relay.onmessage = ({ data }) => onReport(data);
    relay.onerror = ({ message }) => onReport({ failure: message });
    return { post: (request) => relay.postMessage(request), terminate: () => relay.terminate() };
  });
}
