import base64 from "../generated/module-base64.js";

/** The WebAssembly module, not yet compiled. */
export function moduleBytes() {
  const characters = atob(base64);
  const bytes = new Uint8Array(characters.length);
  for (let index = 0; index < bytes.length; index++) bytes[index] = characters.charCodeAt(index);
  return bytes;
}
