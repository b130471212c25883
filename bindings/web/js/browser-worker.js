import { host } from "./worker.js";

/** The time between checks for a stop, each of which takes about a millisecond. */
const CHECK_MILLISECONDS = 50;

let [signal, checked, wasStopped] = ["", 0, false];

/** Whether the signal's URL has been revoked; see `browser-relay.js`. */
function isStopped() {
  if (!wasStopped && performance.now() - checked >= CHECK_MILLISECONDS) {
    const request = new XMLHttpRequest();
    request.open("GET", signal, false);
    try {
      request.send();
    } catch {
      wasStopped = true;
    }
    checked = performance.now();
  }
  return wasStopped;
}

onmessage = ({ data: setup }) => {
  const take = host(setup, { post: (report) => postMessage(report), poll: () => undefined, isStopped });
  onmessage = ({ data }) => {
    wasStopped &&= signal === data.signal;
    [signal, checked] = [data.signal, performance.now()];
    take(data.request);
  };
};
