// Lines of play, as lists of actions. An action is the command that takes it, such as `move 7,7` or `choose white`.

/** @import { Cell } from "./cells.js" */

/** @typedef {string[]} Line */

/** Whether an action puts a stone down or passes. @param {string} action */
export const isMove = (action) => /^(move|select) /.test(action);

/** @type {(action: string) => Cell[]} */
export const cellsIn = (action) => [...action.matchAll(/(\d+),(\d+)/g)].map(([, row, col]) => [+row, +col]);

/** @param {Line} line */
export const countMoves = (line) => line.filter(isMove).length;

/** The line up to and including move `number`, counted from 1. @type {(line: Line, number: number) => Line} */
export const upToMove = (line, number) => line.slice(0, line.flatMap((action, index) => (isMove(action) ? [index + 1] : []))[number - 1] ?? 0);

/** The length of the common prefix of two lines. @type {(one: Line, other: Line) => number} */
export function sharedLength(one, other) {
  const fork = one.findIndex((action, index) => action !== other[index]);
  return fork < 0 ? one.length : fork;
}

/** The commands that lead from the end of one line to the end of another. @type {(from: Line, to: Line) => string[]} */
export function route(from, to) {
  const shared = sharedLength(from, to);
  return [...(shared < from.length ? [`undo ${from.length - shared}`] : []), ...to.slice(shared)];
}

/** The current line after running `commands` from the starting position. @type {(commands: string[]) => Line} */
export function lineAfter(commands) {
  /** @type {Line} */
  const line = [];
  for (const command of commands) {
    const [name, count] = command.split(" ", 2);
    if (name === "undo" || name === "delete") line.length -= Number(count ?? 1);
    else if (!["comment", "label", "promote"].includes(name)) line.push(command);
  }
  return line;
}
