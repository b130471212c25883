// Rewording the engine's messages and names for players.

import { EngineError } from "../client.js";
import { cellName } from "../model/cells.js";

/** @import { Frame } from "../model/cells.js" */
/** @import { Score } from "../model/position.js" */

/** @type {Record<string, string>} */
export const OPENINGS = {
  swap2: "Swap2", "soosyrv-8": "Soosyrv-8", "taraguchi-10": "Taraguchi-10", yamaguchi: "Yamaguchi", rif: "RIF", pro: "Pro", "long-pro": "Long Pro",
};
export const RULES = ["freestyle", "standard", "renju", "caro", "caro-exact"];

/** Replacements for engine messages that mention commands, seats or bytes. @type {[RegExp, string][]} */
const REWORDINGS = [
  [/^(opened|game)\.\w+: /, ""],
  [/^.*not a game record: it holds NUL.*/, "that is not a game record"],
  [/^line \d+: expected a game record.*/s, "that is not a game record, nor moves such as h8 i9 j10"],
  [/; 'moves \d+' loads the game up to it.*/, ""],
  [/; pick a game by its number.*/, "; leave no spaces between moves to have each line read as a game"],
  [/name (its|that|the) encoding/, "give $1 encoding under Open"],
  [/^.*; use undo or newgame.*/, "the game is over; step back to try another move"],
  [/^the (first|second) seat must.*/, "the opening rule asks for something else now"],
  [/^the cell was not offered/, "keep one of the marked moves"],
  [/^k must be/i, "the number in a row must be"],
];

/** @param {string} text */
export const capitalised = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/** @type {(count: number, noun: string) => string} */
export const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

/** @type {(text: string, frame: Frame) => string} */
const withNames = (text, frame) => text.replace(/(\d+),(\d+)/g, (_, row, col) => cellName([+row, +col], frame));

/** Turns an engine's note or error message into a sentence. @param {string} text */
export function sentence(text) {
  const plain = REWORDINGS.reduce((result, [pattern, replacement]) => result.replace(pattern, replacement), text);
  return `${/^[a-z]+\d/.test(plain) ? plain : capitalised(plain)}${plain.endsWith(".") ? "" : "."}`;
}

/** @type {(error: unknown, frame: Frame) => string} */
export function explain(error, frame) {
  const text = error instanceof Error ? error.message : `${error}`;
  return sentence(error instanceof EngineError && ["occupied", "forbidden"].includes(error.code) ? withNames(text, frame) : text);
}

/** @type {(action: string, frame: Frame) => string} */
export const actionName = (action, frame) =>
  withNames(action, frame).replace(/^(move|select) /, "").replace(/^choose/, "take").replace(/^declare (\d+)/, "ask for $1 offers");

/** @param {string} newgame The full arguments of `newgame`. */
export function rulesName(newgame) {
  const [rows, cols, k, rule, , opening] = newgame.split(" ");
  return [`${rows}×${cols}`, k !== "5" && `${k} in a row`, rule, OPENINGS[opening]].filter(Boolean).join(" · ");
}

/** Describes a proven score; empty for an estimate. @param {Score} score */
export const proofName = ({ win, loss }) => (win ? `win in ${win}` : loss ? `loss in ${loss}` : "");

/** A score in a form short enough for a cell. @param {Score} score */
export const scoreSymbol = ({ win, loss, cp = 0 }) => (win ? `W${win}` : loss ? `L${loss}` : `${cp > 0 ? "+" : ""}${cp}`);
