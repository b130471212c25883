// Format 1 kept one game in `localStorage`: as SGF or, if that was too large, as a link to its current line.

import { keyOfFile, newKept } from "./kept.js";
import { commandsOf } from "./link.js";
import { settings, stored } from "./settings.js";
import { keep } from "./shelf.js";

/** Moves a format 1 game to the current storage, and makes it this tab's game. */
export async function upgrade() {
  const game = stored.get("game");
  if (!game) return;
  const bytes = new TextEncoder().encode(game);
  const file = { key: keyOfFile(bytes), name: "", words: "", countsFromBottom: false };
  const kept = game.startsWith("#") ? newKept(commandsOf(game)) : newKept(["newgame gomoku"], { file });
  await keep({ ...kept, players: { seat: settings.seat, level: settings.level } }, bytes);
  for (const key of ["game", "awaits-reply"]) stored.set(key, null);
}
