// The current position, as the engine reports it. The page itself does not know the rules.

import { opposite } from "./cells.js";
import { buildTree, nodesAlong } from "./outline.js";

/** @import { Client } from "../client.js" */
/** @import { Cell, Color, Move } from "./cells.js" */
/** @import { Line } from "./line.js" */
/** @import { Node } from "./outline.js" */

/**
 * @typedef {"first" | "second"} Seat
 * @typedef {{ cp?: number, win?: number, loss?: number }} Score
 * @typedef {object} Position The replies to `status`, `record` and the like, merged.
 * @property {{ rows: number, cols: number, k: number, rule: string }} game
 * @property {string} board
 * @property {Move[]} moves
 * @property {Color} turn
 * @property {string} result
 * @property {{ name: string, seat: Seat, may: string[] }} [opening]
 * @property {number} [offers]
 * @property {Cell[]} [offered]
 * @property {{ black: Seat }} [seats]
 * @property {Cell[]} legal
 * @property {Cell[]} forbidden
 * @property {string} comment
 * @property {string} newgame
 * @property {string} [setup]
 * @property {string} [black]
 * @property {string} [white]
 * @property {Line} played
 * @property {Line} next
 * @property {{ cell: Cell, text: string }[]} label
 * @property {Cell[]} [line] The winning stones.
 * @property {string} [stated] The result that the file gives.
 * @property {number} [games] The number of games in the opened file, if it has several.
 * @property {Node} root
 * @property {Node} node The node of the current position.
 */

/** @type {(client: Client) => Promise<Position>} */
export async function readPosition(client) {
  const replies = Object.assign({}, ...(await client.askAll(["status", "record", "legal", "forbidden", "comment", "tree"])));
  const root = buildTree(replies.node);
  return { ...replies, root, node: nodesAlong(root, replies.played).at(-1) ?? root };
}

/** The commands that start a position's game. @type {(position: { newgame?: string, setup?: string }) => string[]} */
export const startOf = ({ newgame, setup }) => [`newgame ${newgame}`, ...(setup ? [`setup ${setup}`] : [])];

/** Identifies a position within a game, regardless of move order. @param {Position} position */
export const keyOf = ({ opening, played, board, turn }) => (opening ? played.join(";") : `${board} ${turn}`);

/** The line through the position, to its end. @param {Position} position */
export const wholeLine = ({ played, next }) => [...played, ...next];

/** @param {Position} position */
export const isOver = ({ result }) => result !== "ongoing";

/** @type {(position: Position, seat: Seat) => Color} */
export const colorOf = ({ seats }, seat) => ((seats?.black ?? "first") === seat ? "black" : "white");

/** @type {(position: Position) => Seat} */
export const actingSeat = (position) => position.opening?.seat ?? (colorOf(position, "first") === position.turn ? "first" : "second");

/** The colour that plays move `number`, counted from 1. @type {(position: Position, number: number) => Color} */
export const moverOf = ({ moves, turn }, number) => ((moves.length - number) % 2 ? turn : opposite(turn));

/** The action that plays a move here. @type {(position: Position, move: Move) => string} */
export const actionFor = ({ offered }, move) => `${offered ? "select" : "move"} ${move}`;
