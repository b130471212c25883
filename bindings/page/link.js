// A position as a link: `#game=15+15+5+renju&moves=7,7;6,7`. A browser sends none of that to a server.

/** @import { App } from "./app.js" */
/** @import { Client } from "./client.js" */
/** @import { Position } from "./game.js" */

/** @param {string} text */
export const isLink = (text) => /^\S*#game=\S+$/.test(text.trim());

/** @param {Position} position */
export function linkTo({ newgame, setup, played }) {
  const parts = { game: newgame, setup, moves: played.map((action) => action.replace(/^move /, "")).join(";") };
  const fragment = Object.entries(parts).flatMap(([key, value]) => (value ? [`${key}=${value.replaceAll(" ", "+")}`] : []));
  return `${location.href.split("#")[0]}#${fragment.join("&")}`;
}

/**
 * A link comes from anyone, so it supplies only the arguments of commands that play.
 * @param {Client} client
 * @param {string} link
 */
export async function replay(client, link) {
  const parts = new URLSearchParams(link.trim().split("#")[1]);
  await client.ask(`newgame ${parts.get("game")}`);
  if (parts.has("setup")) await client.ask(`setup ${parts.get("setup")}`);
  for (const action of parts.get("moves")?.split(";") ?? []) {
    await client.ask(/^(choose|declare|offer|select) /.test(action) ? action : `move ${action}`);
  }
}

/**
 * Shows the link's position, or else keeps the game as it was.
 * @param {App} app
 * @param {string} link
 */
export async function followLink({ client, play }, link) {
  const { bytes } = await client.save("before.sgf");
  try {
    await replay(client, link);
    play.awaitsReply = false;
  } catch (cause) {
    await client.load(bytes);
    throw new Error(`the link is damaged: ${cause instanceof Error ? cause.message : cause}`, { cause });
  }
}
