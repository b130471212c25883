// The View dialog.

import { settings } from "../model/settings.js";
import { html } from "../vendor/lit-html.js";
import { checkbox, select } from "../view/controls.js";

/** @import { App } from "../app.js" */

/** @param {App} app */
export function showView(app) {
  /** @param {Partial<typeof settings>} change */
  const set = (change) => app.act(() => Object.assign(settings, change));
  app.showDialog({
    title: "View",
    view: () => html`
      ${select("Colours", "theme", [["light dark", "as the system's"], "light", "dark"], settings.theme, (theme) => set({ theme }))}
      ${checkbox("Number the stones", "numbers", settings.numbers, (numbers) => set({ numbers }))}
      ${checkbox("Row 1 at the bottom, also in move strings", "chess", settings.chess, (chess) => set({ chess }))}
      <p class="faint">Keys: left and right step through the game, as comma and full stop do. Up and down change the variation, and Home and End
        jump. Once Tab has reached the board, the arrows move its cursor and Enter plays.</p>`,
  });
}
