// A position as a link: `#game=15+15+5+renju&moves=7,7;6,7`. Browsers do not send the fragment to a server.

import { startOf } from "./position.js";

/** @import { Position } from "./position.js" */

/** Whether `text` is a link, and not SGF with a link in a comment. @param {string} text */
export const isLink = (text) => /^(?!\(\s*;)\S*#game=/.test(text.trim());

/** @param {Position} position */
export function linkTo({ newgame, setup, played }) {
  const parts = { game: newgame, setup, moves: played.map((action) => action.replace(/^move /, "")).join(";") };
  const fragment = Object.entries(parts).flatMap(([key, value]) => (value ? [`${key}=${value.replaceAll(" ", "+")}`] : []));
  return `${location.href.split("#")[0]}#${fragment.join("&")}`;
}

/**
 * The commands that reach a link's position. A link is untrusted, so it supplies only their arguments.
 * @param {string} link
 */
export function commandsOf(link) {
  // An email may have wrapped the link, or added brackets or a full stop.
  const parts = new URLSearchParams(link.replace(/\s*[\r\n]\s*/g, "").replace(/[\s>"').]+$/, "").split("#")[1]);
  const actions = parts.get("moves")?.split(";").filter(Boolean) ?? [];
  return [
    ...startOf({ newgame: parts.get("game") ?? "", setup: parts.get("setup") ?? "" }),
    ...actions.map((action) => (/^(choose|declare|offer|select) /.test(action) ? action : `move ${action}`)),
  ];
}
