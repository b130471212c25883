// The board as static files: the page, with the engine in WebAssembly.

import { start as startPage } from "../../page/start.js";
import { start } from "./browser.js";

startPage(async ({ onLine, onFile, onEnd }) => {
  const engine = Object.assign(await start(), { onLine });
  engine.onFile = (_, bytes) => onFile(bytes);
  engine.onEnd = (failure) => onEnd(`The engine has failed (${failure?.message}). Reload the page to go on.`);
  return { send: (text) => engine.send(text), putFile: (name, bytes) => engine.putFile(name, bytes) };
});
