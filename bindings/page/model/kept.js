// A game in the browser's storage: its starting point, and the commands that have changed its tree since.
// Files are stored unconverted, so nothing in them is lost.

/** @import { Cell, Color, Move } from "./cells.js" */
/** @import { Line } from "./line.js" */
/** @import { Score, Seat } from "./position.js" */

export const VERSION = 2;

/**
 * @typedef {object} KeptFile
 * @property {string} key The storage key of the contents, shared by all games from this file.
 * @property {string} name Empty for pasted text.
 * @property {string} words The arguments of `load` after the file's name.
 * @property {boolean} countsFromBottom
 *
 * @typedef {object} Players
 * @property {Seat | "both"} seat The user's seat.
 * @property {string} level The engine's level.
 *
 * @typedef {object} Kept
 * @property {number} version
 * @property {string} id
 * @property {number} time When it was last on the board, in milliseconds since 1970.
 * @property {string[]} start The commands that start the game.
 * @property {KeptFile} [file] The file that is loaded after `start`.
 * @property {string[]} edits The commands that follow, from the starting position on.
 * @property {Shown} [shown]
 * @property {Players} [players] Absent while a record is only being viewed.
 * @property {boolean} isEngineDue Whether the engine is to move now.
 * @property {Results} results
 *
 * @typedef {{ newgame: string, black?: string, white?: string, played: Line, next: Line }} Shown
 */

/**
 * @typedef {object} Results Search results. All but the reviews are indexed by position key.
 * @property {Record<string, Info[] | undefined>} analyses
 * @property {Record<string, string | undefined>} hints
 * @property {Record<string, Record<string, Solution | undefined> | undefined>} solutions Indexed further by command.
 * @property {Record<string, Defence | undefined>} defences
 * @property {Review[]} reviews The latest first.
 *
 * @typedef {{ depth: number, score: Score, nodes: number, nps: number, multipv: number, winrate: number, pv: Move[] }} Info
 * @typedef {{ value: string, reason?: string, bestmove?: Move, pv?: Move[], cell?: { cell: Cell, value: string }[] }} Solution
 * @typedef {{ holds: { cell: Cell, score: Score }[], loses: Cell[], wasStopped: boolean }} Defence
 * @typedef {{ line: Line, moves: Reviewed[] }} Review
 *
 * @typedef {object} Reviewed
 * @property {number} number
 * @property {Color} color
 * @property {Cell} cell
 * @property {Cell} best
 * @property {number} winrate
 * @property {number} [drop]
 * @property {Cell[]} [pv]
 * @property {"inaccuracy" | "mistake" | "blunder"} [grade]
 * @property {"threw-win" | "threw-draw" | "missed-win" | "allowed-loss"} [mark]
 */

export const newId = () => crypto.getRandomValues(new Uint32Array(3)).join("-");

/** @type {(start: string[], rest?: Partial<Kept>) => Kept} */
export const newKept = (start, rest) => ({
  version: VERSION,
  id: newId(),
  time: Date.now(),
  start,
  edits: [],
  isEngineDue: false,
  results: { analyses: {}, hints: {}, solutions: {}, defences: {}, reviews: [] },
  ...rest,
});

/** Whether the game is an untouched empty board. @param {Kept} kept */
export const isBlank = ({ start, file, edits, results }) => start.length === 1 && !file && edits.length + Object.keys(results.solutions).length === 0;

/**
 * A key for a file's bytes: their length and two FNV-style hashes. The browser's own hashes need HTTPS.
 * @param {Uint8Array} bytes
 */
export function keyOfFile(bytes) {
  let [one, other] = [0x811c9dc5, 0x811c9dc5];
  for (let index = 0; index < bytes.length; index++) {
    one = Math.imul(one ^ bytes[index], 0x01000193);
    other = Math.imul(other ^ bytes[index], 0x5bd1e995) ^ (other >>> 15);
  }
  return [bytes.length, one >>> 0, other >>> 0].join("-");
}
