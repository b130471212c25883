// The games in the browser's storage. A tab writes only the game whose lock it holds.

import { createStore, del, get, promisifyRequest, set, values } from "../vendor/idb-keyval.js";
import { isBlank } from "./kept.js";

/** @import { Kept } from "./kept.js" */

const games = createStore("inarow-games", "games");
const files = createStore("inarow-files", "files");
/** Holds the id of this tab's game, or all of a blank game, which is not worth listing. */
const SESSION_KEY = "inarow/2/game";
/** How long to wait for a lock. After a reload, the old page may hold it a moment longer. */
const LOCK_MILLISECONDS = 400;

/** The latest first. @returns {Promise<Kept[]>} */
export const listGames = async () => (await values(games)).sort((one, other) => other.time - one.time);

/** @type {(id: string) => Promise<Kept | undefined>} */
export const readGame = (id) => get(id, games);

/** @type {(kept: Kept) => Promise<Uint8Array | undefined>} */
export const readFile = async ({ file }) => file && get(file.key, files);

/** The game that this tab had before a reload. @returns {Promise<Kept | undefined>} */
export async function ownGame() {
  const own = JSON.parse(sessionStorage.getItem(SESSION_KEY) ?? "null");
  return typeof own === "string" ? readGame(own) : (own ?? undefined);
}

/** @type {(kept: Kept, bytes: Uint8Array | undefined) => Promise<void>} */
export async function keep(kept, bytes) {
  const key = kept.file?.key;
  if (key && !(await files("readonly", (store) => promisifyRequest(store.count(key))))) await set(key, bytes, files);
  if (!isBlank(kept)) await set(kept.id, kept, games);
  sessionStorage.setItem(SESSION_KEY, JSON.stringify(isBlank(kept) ? kept : kept.id));
}

/** @param {Kept} kept */
export async function forget({ id, file }) {
  await del(id, games);
  if (file && !(await listGames()).some((other) => other.file?.key === file.key)) await del(file.key, files);
}

/**
 * Locks a game, and returns the function that unlocks it; undefined if another tab holds the lock.
 * @param {string} id
 * @returns {Promise<(() => void) | undefined>}
 */
export async function hold(id) {
  // Locks are unavailable over plain HTTP from another machine. A tab then holds only its own game.
  if (!navigator.locks) return sessionStorage.getItem(SESSION_KEY) === JSON.stringify(id) ? () => {} : undefined;
  return new Promise((resolve) => {
    const whileHeld = () => new Promise((release) => resolve(() => release(undefined)));
    navigator.locks.request(`inarow/${id}`, { signal: AbortSignal.timeout(LOCK_MILLISECONDS) }, whileHeld).catch(() => resolve(undefined));
  });
}
