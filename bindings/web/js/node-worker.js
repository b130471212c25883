import { parentPort, receiveMessageOnPort, workerData } from "node:worker_threads";

import { host } from "./worker.js";

const NAP_MILLISECONDS = 2;
const port = /** @type {import("node:worker_threads").MessagePort} */ (parentPort);
const neverNotified = new Int32Array(new SharedArrayBuffer(4));

/** @param {number} milliseconds */
function poll(milliseconds) {
  const request = receiveMessageOnPort(port)?.message;
  if (!request && milliseconds > 0) Atomics.wait(neverNotified, 0, 0, NAP_MILLISECONDS);
  return request;
}

port.on("message", host(workerData, { post: (report) => port.postMessage(report), poll, isStopped: () => false }));
