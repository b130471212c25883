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
      <p class="faint">Anyone who cannot reach this address can paste the link under Open, in any copy of this page.</p>`,
    action: () => "Copy",
    async submit() {
      try {
        await navigator.clipboard.writeText(link);
      } catch {
        return app.fail("this browser does not let the page copy the link; copy it by hand");
      }
      app.showDialog();
      app.say("The link is copied.");
    },
  });
}
