import sources from "../generated/worker-sources.js";
import { launch } from "./launch.js";

export { EngineError } from "../../page/client.js";
export { Engine } from "./engine.js";

/** @type {typeof import("./index.js").start} */
export const start = (options = {}) =>
  launch(options, (setup, onReport) => {
    // Use a data URL: on a page opened as a file, a relay started from a blob URL cannot share its blobs.
    const relay = new Worker(`data:text/javascript,${encodeURIComponent(sources.relay)}`);
    relay.postMessage({ source: sources.worker, setup });
    relay.onmessage = ({ data }) => onReport(data);
    relay.onerror = ({ message }) => onReport({ failure: message });
    return { post: (request) => relay.postMessage(request), terminate: () => relay.terminate() };
  });
