// Converting arguments to the words of a command. Each is validated, so that it cannot inject other words.

import { EngineError } from "../../page/client.js";

/** @type {(value: unknown, kind: string) => never} */
function refuse(value, kind) {
  throw new EngineError("syntax", `${typeof value === "bigint" ? value : JSON.stringify(value)} is not ${kind}`);
}

/** @param {unknown} value */
export function word(value) {
  const isPlain = ["string", "number", "bigint"].includes(typeof value) && /^[\w./-]+$/.test(`${value}`);
  return isPlain ? `${value}` : refuse(value, "one word or number");
}

/** @param {unknown} value */
export function cell(value) {
  if (Array.isArray(value) && value.length === 2 && value.every(Number.isInteger)) return value.join(",");
  return typeof value === "string" && /^([a-z]{1,2}\d+|pass)$/i.test(value) ? value : refuse(value, "a cell");
}

/** @param {unknown} values */
export const cells = (values) => (Array.isArray(values) ? Array.from(values, cell).join(" ") : refuse(values, "a list of cells"));

/**
 * Writes each name followed by its value. `true` gives only the name; `false` and `undefined` give nothing.
 * @param {object} values
 */
export function named(values) {
  const given = Object.entries(values).filter(([, value]) => value !== undefined && value !== false);
  /** @param {unknown} value */
  const written = (value) => (value === true ? "" : Array.isArray(value) ? cells(value) : word(value));
  return given.map(([name, value]) => `${word(name)} ${written(value)}`).join(" ");
}
