// Live analysis, and threats.

import { cellsOf, moveName } from "../model/cells.js";
import { isOver, keyOf } from "../model/position.js";
import { settings } from "../model/settings.js";
import { setupTool } from "../panels/setup.js";
import { togglePreview } from "../panels/steps.js";
import { html, nothing } from "../vendor/lit-html.js";
import { marked } from "../view/board.js";
import { button, checkbox, chip, select } from "../view/controls.js";
import { percent } from "../view/graph.js";
import { counted, proofName, scoreSymbol } from "../view/wording.js";

/** @import { App, Tab } from "../app.js" */
/** @import { Color, Move } from "../model/cells.js" */
/** @import { Info } from "../model/kept.js" */

/** Keeps a forgotten tab from searching forever. */
const MAX_TIME = "10min";
/** @type {Record<string, { name: string, symbol?: string }>} */
const THREATS = {
  five: { name: "a winning line", symbol: "!!" },
  "open-four": { name: "an open four", symbol: "4!" },
  double: { name: "a double threat", symbol: "2×" },
  four: { name: "a four", symbol: "4" },
  three: { name: "a three", symbol: "3" },
  fours: { name: "a win by fours" },
};

let isPaused = false;
/** The key of the last task that ran to its end. */
let finished = "";
/** The progress of the latest search, which may still be shallower than the stored lines. */
let live = { place: "", depth: 0 };

/** @param {App} app */
const linesOf = ({ results, position }) => results.analyses[keyOf(position)]?.slice(0, Number(settings["line-count"])) ?? [];

/** @type {(app: App) => { color: Color, kind: string, cells: Move[] }[]} */
const threatsOf = (app) => app.answers.threats?.threat ?? [];

/** @type {Tab} */
export const analysisTab = {
  id: "analysis",
  name: "Analyse",
  questions: (app) => (settings.threats && !isOver(app.position) ? ["threats"] : []),

  task(app) {
    const { position, results, place } = app;
    if (app.tab !== analysisTab || isPaused || isOver(position)) return undefined;
    const count = Number(settings["line-count"]);
    /** @type {Info[]} */
    let lines = [];
    /** @param {Info} info */
    const onInfo = (info) => {
      // The other lines stay until they are searched again, so that the list does not blink.
      lines = lines.filter(({ pv }) => `${pv[0]}` !== `${info.pv[0]}`).toSpliced(info.multipv - 1, 0, info).slice(0, count);
      const known = results.analyses[keyOf(position)] ?? [];
      if (lines.length > known.length || lines[0].depth >= known[0].depth || proofName(lines[0].score)) results.analyses[keyOf(position)] = lines;
      live = { place, depth: lines[0].depth };
      app.report();
    };
    const command = `analyze movetime ${MAX_TIME} multipv ${count}`;
    const key = `${command} ${place}`;
    return key === finished ? undefined : { ...app.here, key, command, onInfo, onDone: (_, { wasStopped }) => wasStopped || (finished = key) };
  },

  layers: (app) => [
    threatsOf(app).flatMap(({ color, kind, cells }) => marked(THREATS[kind].symbol ? cellsOf(cells) : [], "mark", `threat ${color}`, THREATS[kind].symbol)),
    linesOf(app).flatMap(({ pv, score, winrate }, index) => {
      const kind = score.loss ? "loss" : index === 0 || score.win ? "best" : "";
      return marked(cellsOf([pv[0]]), "mark", `candidate ${kind}`, proofName(score) ? scoreSymbol(score) : percent(winrate));
    }),
  ],

  view(app) {
    const { position, frame } = app;
    const lines = linesOf(app);
    const rows = Array.from({ length: Number(settings["line-count"]) }, (_, index) => lineRow(app, lines[index], index));
    const isBehind = app.searcher.task && live.place === app.place && live.depth < lines[0]?.depth;
    const again = isBehind ? ` A new search is at depth ${live.depth}.` : "";
    const effort = lines[0] && `For ${position.turn}: depth ${lines[0].depth}, ${counted(lines[0].nodes, "position")}.${again}`;
    return html`
      ${balanceView(app, lines[0])}
      ${isOver(position) ? nothing : html`<div id="lines">${rows}</div>`}
      <p id="effort" class="faint">${effort ?? (isOver(position) ? "The game is over." : isPaused ? "Paused." : "Searching…")}</p>
      <div class="row">
        ${select("Lines", "line-count", ["1", "2", "3", "5", "8"], settings["line-count"], (count) => app.act(() => (settings["line-count"] = count)))}
        ${checkbox("Threats", "threats", settings.threats, (isOn) => app.act(() => (settings.threats = isOn)))}
        ${checkbox("Pause", "paused", isPaused, (isOn) => app.act(() => ([isPaused, finished] = [isOn, ""])))}
        ${button("Set up…", () => app.act(() => (app.tool = setupTool(app))), { id: "set-up" })}
      </div>
      ${threatsOf(app).map(({ color, kind, cells }) =>
        html`<p class="threat">${chip(color)}${THREATS[kind].name}: ${cells.map((move) => moveName(move, frame)).join(" ")}</p>`)}`;
  },
};

/** @type {(app: App, best: Info | undefined) => unknown} */
function balanceView({ position: { result, turn } }, best) {
  const share = { "black wins": 1, "white wins": 0, draw: 0.5 }[result] ?? (best && (turn === "black" ? best.winrate : 1 - best.winrate));
  const label = share === undefined ? "The chances are not known yet" : `Black has ${percent(share)} of the chances`;
  return html`
    <svg id="balance" role="img" aria-label=${label} class=${share === undefined ? "unknown" : ""}>
      <title>${label}</title><rect width=${percent(share ?? 0)} height="100%" />
    </svg>`;
}

/** @type {(app: App, info: Info | undefined, index: number) => unknown} */
function lineRow(app, info, index) {
  const [first = "–", ...rest] = info?.pv.map((move) => moveName(move, app.frame)) ?? [];
  const owner = `line ${info?.pv[0] ?? index}`;
  const columns = html`<b>${first}</b><span>${info && (proofName(info.score) || percent(info.winrate))}</span><span>${rest.join(" ")}</span>`;
  const look = { title: "Show this line on the board", isOff: !info, isPressed: app.preview?.owner === owner };
  return button(columns, () => togglePreview(app, owner, info?.pv ?? []), look);
}
