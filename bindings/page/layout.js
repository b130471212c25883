// The whole page, drawn from the state. lit-html updates only what has changed.

import { showNewGame } from "./dialogs/new-game.js";
import { showOpen } from "./dialogs/open.js";
import { showSave } from "./dialogs/save.js";
import { showShare } from "./dialogs/share.js";
import { showView } from "./dialogs/view.js";
import { settings } from "./model/settings.js";
import { recordView } from "./panels/record.js";
import { messageView, statusView } from "./panels/status.js";
import { stepsView } from "./panels/steps.js";
import { tableView } from "./panels/table.js";
import { drawTree } from "./panels/tree.js";
import { playAgainView } from "./tabs/play.js";
import { html, nothing, render } from "./vendor/lit-html.js";
import { button } from "./view/controls.js";

/** @import { App, Dialog } from "./app.js" */

/** @param {App} app */
export function drawPage(app) {
  const isSettingUp = Boolean(app.tool?.board);
  document.documentElement.style.colorScheme = settings.theme;
  render(html`
    <header>
      <h1><img src="icon.svg" alt=""><span>inarow</span></h1>
      <nav aria-label="Game">
        ${button("New game", () => showNewGame(app), { id: "new", kind: "primary" })}
        ${button("Open", () => showOpen(app), { id: "open" })}
        ${button("Save", () => showSave(app), { id: "save" })}
        ${button("Share", () => showShare(app), { id: "share" })}
        ${button("View", () => showView(app), { id: "view" })}
      </nav>
    </header>
    <main>
      <section id="table">${tableView(app)}${isSettingUp ? nothing : stepsView(app)}</section>
      <aside>
        <section class="card" id="state">${statusView(app, playAgainView(app))}</section>
        <section class="card" id="tools" ?hidden=${isSettingUp}>${tabsView(app)}</section>
        <section class="card" id="record" ?hidden=${isSettingUp}>${recordView(app)}</section>
      </aside>
    </main>
    <dialog aria-labelledby="dialog-title" @cancel=${() => app.showDialog()}>
      ${app.dialog ? dialogView(app, app.dialog) : nothing}
    </dialog>`, document.body);
  drawTree(app, /** @type {HTMLElement} */ (document.getElementById("tree")));

  const dialog = /** @type {HTMLDialogElement} */ (document.querySelector("dialog"));
  if (!app.dialog) dialog.close();
  else if (!dialog.open) dialog.showModal();
}

/** @param {App} app */
function tabsView(app) {
  const { tabs, tab: open } = app;
  /** @param {number} index */
  const show = (index) => {
    const { id } = tabs[(index + tabs.length) % tabs.length];
    document.getElementById(`tab-${id}`)?.focus();
    app.act(() => ([settings.tab, app.preview] = [id, undefined]));
  };
  /** @param {KeyboardEvent} event */
  const onKey = (event) => {
    const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (!step) return;
    event.preventDefault();
    show(tabs.indexOf(open) + step);
  };
  return html`
    <div role="tablist" @keydown=${onKey}>
      ${tabs.map((tab, index) => html`
        <button role="tab" id="tab-${tab.id}" aria-controls="panel" aria-selected=${tab === open} tabindex=${tab === open ? 0 : -1}
          @click=${() => show(index)}>${tab.name}</button>`)}
    </div>
    <div role="tabpanel" id="panel" aria-labelledby="tab-${open.id}">${open.view(app)}</div>`;
}

/** @type {(app: App, dialog: Dialog) => unknown} */
function dialogView(app, dialog) {
  /** @param {Event} event */
  const submit = (event) => {
    event.preventDefault();
    // Ignore a second click that was queued before the first closed the dialog.
    app.change(() => app.dialog === dialog && ((app.message = undefined), dialog.submit?.()));
  };
  return html`
    <form @submit=${submit}>
      <h2 id="dialog-title">${dialog.title}</h2>
      ${dialog.view()}
      ${messageView(app)}
      <footer>
        ${button(dialog.action ? "Cancel" : "Close", () => app.showDialog(), { id: "close" })}
        ${dialog.action ? html`<button id="submit" class="primary">${dialog.action()}</button>` : nothing}
      </footer>
    </form>`;
}
