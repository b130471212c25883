// A position as a link: `#game=15+15+5+renju&moves=7,7;6,7`. A browser sends none of that to a server.

import { startOf } from "./position.js";

/** @import { Position } from "./position.js" */

/** SGF may have a link in a comment. @param {string} text */
export const isLink = (text) => /^(?!\(\s*;)\S*#game=/.test(text.trim());

/** @param {Position} position */
export function linkTo({ newgame, setup, played }) {
  const parts = { game: newgame, setup, moves: played.map((action) => action.replace(/^move /, "")).join(";") };
  const fragment = Object.entries(parts).flatMap(([key, value]) => (value ? [`${key}=${value.replaceAll(" ", "+")}`] : []));
  return `${location.href.split("#")[0]}#${fragment.join("&")}`;
}

/**
 * The commands that reach its position. A link comes from anyone, so it supplies only their arguments.
 * @param {string} link
 */
export function commandsOf(link) {
  // A mail may break it over lines, put it in brackets, or end its sentence there.
  const parts = new URLSearchParams(link.replace(/\s*[\r\n]\s*/g, "").replace(/[\s>"').]+$/, "").split("#")[1]);
  const actions = parts.get("moves")?.split(";").filter(Boolean) ?? [];
  return [
    ...startOf({ newgame: parts.get("game") ?? "", setup: parts.get("setup") ?? "" }),
    ...actions.map((action) => (/^(choose|declare|offer|select) /.test(action) ? action : `move ${action}`)),
  ];
}
