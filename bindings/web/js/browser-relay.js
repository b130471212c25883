// A worker between the page and the engine's worker, which it starts and can interrupt.
//
// A busy worker receives no messages, and shared memory needs special HTTP headers. So each request carries a blob URL,
// which the engine's worker fetches repeatedly while it searches. A stop revokes that URL.

const STOP = /^\s*((yx)?stop|# interrupt)\s*$/im;

/** @param {string} text */
const addressOf = (text) => URL.createObjectURL(new Blob([text], { type: "text/javascript" }));

onmessage = ({ data: { source, setup } }) => {
  const worker = new Worker(addressOf(source));
  worker.postMessage(setup);
  worker.onmessage = ({ data }) => postMessage(data);
  let signal = addressOf("go on");
  onmessage = ({ data: request }) => {
    if ("text" in request && STOP.test(request.text)) {
      URL.revokeObjectURL(signal);
      signal = addressOf("go on");
    }
    worker.postMessage({ request, signal });
  };
  worker.onerror = ({ message }) => postMessage({ failure: message });
};

export {};
