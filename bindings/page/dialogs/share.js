// The Share dialog.

import { linkTo } from "../model/link.js";
import { html } from "../vendor/lit-html.js";
import { fieldOf } from "../view/controls.js";

/** @import { App } from "../app.js" */

/** @param {App} app */
export function showShare(app) {
  const link = linkTo(app.position);
  app.showDialog({
    title: "Share this position",
    view: () => html`
      <label>Link <input id="link" readonly .value=${link} @focus=${(/** @type {Event} */ event) => fieldOf(event).select()}></label>
      <p class="faint">Whoever cannot reach this address can paste the link under Open, in any copy of this page.</p>`,
    action: () => "Copy",
    async submit() {
      try {
        await navigator.clipboard.writeText(link);
      } catch {
        return app.fail("this browser lets only you copy it");
      }
      app.showDialog();
      app.say("The link is copied.");
    },
  });
}
