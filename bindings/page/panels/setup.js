// The tool that sets up stones. It edits a separate diagram, from which a new game then starts.

import { COLORS } from "../model/cells.js";
import { newKept } from "../model/kept.js";
import { startOf } from "../model/position.js";
import { settings } from "../model/settings.js";
import { html } from "../vendor/lit-html.js";
import { button, chip, select } from "../view/controls.js";

/** @import { App, Tool } from "../app.js" */

/** @type {(app: App) => Tool} */
export function setupTool(app) {
  const rows = app.position.board.split("/").map((symbols) => [...symbols]);
  let [symbol, turn] = ["x", `${app.position.turn}`];
  const board = () => rows.map((symbols) => symbols.join("")).join("/");
  const finish = () => {
    const start = startOf({ newgame: app.position.newgame.split(" opening ")[0], setup: `${board()} ${turn}` });
    return app.begin(newKept(start, { players: { seat: "both", level: settings.level } }));
  };
  return {
    status: "Click cells to put stones down, or take them away",
    board,
    view: () => html`
      <div class="row">
        ${COLORS.map((color, side) =>
          button(html`${chip(color)}${color}`, () => app.act(() => (symbol = "xo"[side])), { id: `set-${color}`, isPressed: symbol === "xo"[side] }))}
        ${button("Clear", () => app.act(() => rows.forEach((symbols) => symbols.fill("."))), { id: "clear" })}
        ${select("To move", "turn", COLORS, turn, (color) => (turn = color))}
      </div>
      <div class="row">
        ${button("Start from here", () => app.act(() => app.tool && finish()), { id: "done", kind: "primary" })}
        ${button("Cancel", () => app.act(() => (app.tool = undefined)), { id: "cancel" })}
      </div>`,
    pick: ([row, col]) => app.act(() => (rows[row][col] = rows[row][col] === symbol ? "." : symbol)),
  };
}
