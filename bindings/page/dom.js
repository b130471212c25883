// Building the page. Text is only ever appended as text, and so is never read as markup.

/**
 * @param {Element} parent
 * @param {string} tag
 * @param {Record<string, string | number | boolean>} attributes
 * @param {string | number} text
 */
export function add(parent, tag, attributes = {}, text = "") {
  const element = document.createElementNS(parent.namespaceURI, tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, `${value}`);
  if (text !== "") element.append(`${text}`);
  return parent.appendChild(element);
}

/**
 * @param {Element} parent
 * @param {string | number} text
 * @param {() => void} onClick
 * @param {Record<string, string | number | boolean>} attributes
 */
export function addButton(parent, text, onClick, attributes = {}) {
  const button = add(parent, "button", attributes, text);
  button.addEventListener("click", onClick);
  return button;
}

/** @param {string} id */
export const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** A control that has a value. @param {string} id */
export const field = (id) => /** @type {HTMLInputElement} */ (byId(id));

/** @param {string} id */
export function emptied(id) {
  byId(id).replaceChildren();
  return byId(id);
}

/**
 * Builds an element's children anew. The focus stays with the child in the same place.
 * @param {string} id
 * @param {(element: HTMLElement) => void} build
 */
export function rebuild(id, build) {
  const buttons = () => [...byId(id).querySelectorAll("button")];
  const focused = buttons().findIndex((button) => button === document.activeElement);
  build(emptied(id));
  if (focused >= 0) (buttons()[focused] ?? byId("board")).focus({ preventScroll: true });
}
