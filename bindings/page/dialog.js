import { byId } from "./dom.js";
import { capitalised } from "./game.js";

/** @import { App } from "./app.js" */

/**
 * Lets the button `name` open its dialog, which stays open with the error if `submit` fails.
 * @param {App} app
 * @param {string} name
 * @param {() => void} prepare
 * @param {() => Promise<unknown>} submit It runs as a change.
 */
export function bindDialog(app, name, prepare, submit) {
  const dialog = /** @type {HTMLDialogElement} */ (byId(`${name}-dialog`));
  const alert = /** @type {HTMLElement} */ (dialog.querySelector("[role=alert]"));
  byId(name).onclick = () => {
    alert.textContent = "";
    prepare();
    dialog.showModal();
  };
  dialog.querySelector("[data-close]")?.addEventListener("click", () => dialog.close());
  dialog.addEventListener("submit", (event) => {
    event.preventDefault();
    app.change(() => submit().then(() => dialog.close(), (error) => (alert.textContent = capitalised(error.message))));
  });
}
