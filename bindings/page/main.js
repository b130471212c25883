// The board under `inarow gui`: the page, with the engine behind a WebSocket.

import { start } from "./start.js";

const ENDED = "The engine has gone. Start inarow gui again, and open the address that it prints.";

start(({ onLine, onFile, onEnd }) => new Promise((resolve, reject) => {
  const socket = new WebSocket(`ws://${location.host}${location.pathname}engine`);
  socket.binaryType = "arraybuffer";
  socket.onmessage = ({ data }) => (typeof data === "string" ? onLine(data) : onFile(new Uint8Array(data)));
  socket.onopen = () => resolve({ send: (text) => socket.send(text), putFile: (_, bytes) => socket.send(bytes) });
  socket.onclose = () => {
    reject(new Error(ENDED));
    onEnd(ENDED);
  };
}));
