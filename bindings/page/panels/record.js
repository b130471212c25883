// The game tree's card: the drawing, the variations from here, the comment, and the buttons that edit.

import { isMain, lineTo } from "../model/outline.js";
import { html, nothing } from "../vendor/lit-html.js";
import { button, fieldOf } from "../view/controls.js";
import { actionName } from "../view/wording.js";
import { labelTool } from "./labels.js";

/** @import { App } from "../app.js" */
/** @import { Line } from "../model/line.js" */

/**
 * The comment being typed. It stays with its position, even if the engine moves meanwhile.
 * @type {{ id: string, line: Line, text: string } | undefined}
 */
let draft;

/** @param {App} app */
export const deleteBranch = (app) => app.act(async () => {
  const { action, parent, children } = app.position.node;
  if (!parent) return;
  await app.game.delete();
  const text = `Deleted ${actionName(action, app.frame)}${children.length > 0 ? " and all that follows it" : ""}.`;
  app.message = { text, kind: "notice", remedy: { text: "Undo", run: () => app.game.undelete() } };
});

/** @param {App} app */
export function recordView(app) {
  const { game, position: { node }, tool } = app;
  const variations = node.children.map((child) => button(actionName(child.action, app.frame), () => app.goTo(() => lineTo(child))));
  return html`
    <div id="tree" role="img" aria-label="The game tree. The arrow keys walk through it."></div>
    ${variations.length > 1 ? html`<div id="variations" class="chips">Next: ${variations}</div>` : nothing}
    ${commentView(app)}
    <div class="row">
      ${button("Make main", () => app.act(() => app.game.promote()), { id: "promote", title: "Make this line the main one", isOff: isMain(node) })}
      ${button("Delete", () => deleteBranch(app), { id: "delete", title: "Delete this move and all that follows it (Del)", isOff: !node.parent })}
      ${button("Undo delete", () => app.act(() => app.game.undelete()), { id: "undelete", title: "Ctrl+Z", isOff: !game.hasDeleted })}
      ${button("Label", () => app.act(() => (app.tool = tool ? undefined : labelTool(app))), { id: "label", isPressed: Boolean(tool) })}
    </div>`;
}

/** @param {App} app */
function commentView(app) {
  const { game, position } = app;
  if (draft?.id !== game.kept.id) draft = undefined;
  const line = draft?.line ?? position.played;
  /** @param {Event} event */
  const onInput = (event) => {
    const typed = (draft = { id: game.kept.id, line, text: fieldOf(event).value });
    app.draw();
    app.change(() => app.game === game && game.comment(line, typed.text));
  };
  const onBlur = () => {
    const typed = draft;
    app.change(() => draft === typed && (draft = undefined));
  };
  return html`
    ${`${line}` === `${position.played}` ? nothing : html`<p class="faint">This comment stays with the position where you began it.</p>`}
    <textarea id="comment" rows="2" aria-label="Comment" placeholder="Comment on this position"
      .value=${draft?.text ?? position.comment} @input=${onInput} @blur=${onBlur}></textarea>`;
}
