// Basic controls. The templates escape text, so a name or a comment is never read as markup.

import { html, nothing } from "../vendor/lit-html.js";

/** @import { Color } from "../model/cells.js" */

/** @typedef {{ id?: string, kind?: string, title?: string, label?: string, isOff?: boolean, isPressed?: boolean, repeats?: boolean }} Look */

/**
 * A button that keeps the focus when it is disabled. Unless it `repeats`, a double click counts as one.
 * @type {(text: unknown, onClick: () => unknown, look?: Look) => unknown}
 */
export const button = (text, onClick, { id, kind, title, label, isOff = false, isPressed, repeats } = {}) => html`
  <button type="button" id=${id ?? nothing} class=${kind ?? nothing} title=${title ?? nothing} aria-label=${label ?? nothing}
    aria-disabled=${isOff} aria-pressed=${isPressed ?? nothing}
    @click=${(/** @type {MouseEvent} */ { detail }) => !isOff && (repeats || detail < 2) && onClick()}>${text}</button>`;

/** The control that an event came from. @param {Event} event */
export const fieldOf = (event) => /** @type {HTMLInputElement} */ (event.target);

/**
 * Each option is a value, or a pair of a value and its text.
 * @type {(label: string, id: string, options: (string | string[])[], chosen: string, onChange: (value: string) => unknown) => unknown}
 */
export const select = (label, id, options, chosen, onChange) => html`
  <label>${label}
    <select id=${id} @change=${(/** @type {Event} */ event) => onChange(fieldOf(event).value)}>
      ${options.map((option) => [option].flat()).map(([value, text = value]) =>
        html`<option value=${value} .selected=${value === chosen}>${text}</option>`)}
    </select>
  </label>`;

/** @type {(label: string, id: string, isChecked: boolean, onChange: (isChecked: boolean) => unknown) => unknown} */
export const checkbox = (label, id, isChecked, onChange) => html`
  <label class="check">
    <input type="checkbox" id=${id} .checked=${isChecked} @change=${(/** @type {Event} */ event) => onChange(fieldOf(event).checked)}>${label}
  </label>`;

/** @param {Color} color */
export const chip = (color) => html`<span class="chip ${color}" title=${color}></span>`;

/** A button that fills a row of a list. @type {(title: string, details: unknown[], onClick: () => unknown, look?: Look) => unknown} */
export const listItem = (title, details, onClick, look) =>
  button(html`<bdi>${title}</bdi><small>${details.filter(Boolean).join(" · ")}</small>`, onClick, { kind: "item", ...look });
