import base64 from "../generated/module-base64.js";

/** @type {Promise<WebAssembly.Module> | undefined} */
let compiled;

/** The WebAssembly module, which all engines share. */
export function compile() {
  return (compiled ??= WebAssembly.compile(decode(base64)));
}

/** @param {string} text */
function decode(text) {
  const characters = atob(text);
  const bytes = new Uint8Array(characters.length);
  for (let index = 0; index < bytes.length; index++) bytes[index] = characters.charCodeAt(index);
  return bytes;
}
