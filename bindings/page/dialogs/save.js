// The Save dialog, which says what a format leaves out before anything is saved.

import { openedName } from "../model/game.js";
import { settings } from "../model/settings.js";
import { html } from "../vendor/lit-html.js";
import { select } from "../view/controls.js";

/** @import { App } from "../app.js" */

const FORMATS = [
  ["sgf", "SGF, which holds everything"], ["lib", "RenLib"], ["pgn", "PlayOK"], ["rif", "RenjuNet"],
  ["psq", "Piskvork"], ["sav", "Yixin .sav"], ["pos", "Yixin .pos"], ["txt", "Move string"],
];
const WHOLE_FILE = "whole";
/** @type {Record<string, string | undefined>} */
const OMISSIONS = {
  names: "the players' names",
  variations: "all lines but this one",
  properties: "labels and other details",
  opening: "the opening rule",
  ending: "how the game ended",
  encoding: "its old encoding",
};

/** @param {App} app */
export const showSave = (app) => app.act(async () => {
  const { game } = app;
  const { file } = game.kept;
  // Saving one game over a file with several would lose the others, so offer the whole file.
  const whole = app.position.games && file && { name: openedName(file), download: file.name || "games.txt" };
  let format = whole ? WHOLE_FILE : settings.format;
  /** What the format leaves out; undefined if it cannot store the game at all. @type {string[] | undefined} */
  let omitted;
  const target = () => (whole && format === WHOLE_FILE ? whole : { name: `game.${format}`, download: `${file?.name.replace(/\.\w+$/, "") || "game"}${suffix()}.${format}` });
  const suffix = () => (whole ? `-${file.words.match(/number (\d+)/)?.[1] ?? 1}` : "");
  const write = async () => {
    omitted = undefined;
    const saved = await game.save(target().name, settings.chess);
    omitted = saved.omitted.map((word) => OMISSIONS[word] ?? `the ${word}`);
    return saved.bytes;
  };
  /** @param {string} chosen */
  const choose = (chosen) => app.act(() => {
    format = chosen;
    if (chosen !== WHOLE_FILE) settings.format = chosen;
    return write();
  });
  app.showDialog({
    title: "Save the game",
    view: () => html`
      ${select("Format", "format", [...(whole ? [[WHOLE_FILE, `${whole.download}, with its other games`]] : []), ...FORMATS], format, choose)}
      <p id="omitted" class=${omitted?.length ? "mistake" : "faint"} aria-live="polite">${
        omitted && (omitted.length > 0 ? `This format leaves out ${new Intl.ListFormat("en-GB").format(omitted)}.` : "Nothing is left out.")}</p>`,
    action: () => (omitted?.length ? "Save without them" : "Save"),
    async submit() {
      const href = URL.createObjectURL(new Blob([(await write()).slice()], { type: "application/octet-stream" }));
      Object.assign(document.createElement("a"), { href, download: target().download }).click();
      setTimeout(() => URL.revokeObjectURL(href), 60_000);
      app.showDialog();
      app.say(`Saved as ${target().download}.`);
    },
  });
  await write();
});
