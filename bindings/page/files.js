// Opening, saving and sharing. Files pass through the browser, so the engine never sees a path.

import { bindDialog } from "./dialog.js";
import { byId, field } from "./dom.js";
import { followLink, isLink, linkTo } from "./link.js";

/** @import { App } from "./app.js" */

/** @param {App} app */
export function bindFiles(app) {
  const clear = () => ["file", "pasted", "number"].forEach((id) => (field(id).value = ""));
  byId("pasted").oninput = () => (field("file").value = "");
  bindDialog(app, "open", clear, () => open(app, field("file").files?.[0] ?? field("pasted").value, field("number").value));
  bindDialog(app, "save", () => {}, () => save(app, `game.${field("format").value}`));
  bindDialog(app, "share", () => (field("link").value = linkTo(app.position)), async () => {
    field("link").select();
    if (!navigator.clipboard) throw new Error("this browser lets only you copy it");
    await navigator.clipboard.writeText(field("link").value);
    app.say("The link is copied.", "notice");
  });

  /** @param {Event} event @param {DataTransfer | null} data */
  const receive = (event, data) => {
    const source = data?.files[0] ?? data?.getData("text");
    if (!source || (event.target instanceof Element && event.target.closest("textarea, dialog"))) return;
    event.preventDefault();
    app.change(() => open(app, source));
  };
  addEventListener("paste", (event) => receive(event, event.clipboardData));
  addEventListener("drop", (event) => receive(event, event.dataTransfer));
  addEventListener("dragover", (event) => event.preventDefault());
}

/**
 * @param {App} app
 * @param {File | string} source
 * @param {string} number Which of its games.
 */
async function open(app, source, number = "") {
  if (typeof source === "string" && isLink(source)) return followLink(app, source);
  const bytes = new Uint8Array(await new Blob([source]).arrayBuffer());
  await withChosenCoords(app, () => app.client.load(bytes, number && `game ${number}`));
  app.play.awaitsReply = false;
  app.keeper.forgetSize();
  if ((await app.client.ask("record")).more) app.say("The file holds more games; Open can pick one by its number.", "notice");
}

/**
 * @param {App} app
 * @param {string} name
 */
async function save(app, name) {
  const { bytes, omitted } = await withChosenCoords(app, () => app.client.save(name));
  const href = URL.createObjectURL(new Blob([bytes.slice()], { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
  app.say(omitted.length > 0 ? `Saved, but that format cannot hold: ${omitted.join(", ")}.` : "Saved.", "notice");
}

/**
 * Move strings count their rows as the board is labelled.
 * @template T
 * @param {App} app
 * @param {() => Promise<T>} work
 */
async function withChosenCoords({ client, frame }, work) {
  await client.ask(`set coords ${frame.countsFromBottom ? "chess" : "zero"}`);
  return work().finally(() => client.ask("set coords zero"));
}
