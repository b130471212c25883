// What lasts over a reload: the settings and the game.

import { linkTo, replay } from "./link.js";

/** @import { Client } from "./client.js" */
/** @import { Position } from "./game.js" */

/** A browser gives a page about five megabytes. */
const MAX_RECORD_BYTES = 1 << 20;

/** The browser's storage, which may be full or switched off. The `1` in its keys is their format's version. */
export const kept = {
  /** @param {string} key */
  get(key) {
    try {
      return localStorage.getItem(`inarow/1/${key}`);
    } catch {
      return null;
    }
  },
  /** @type {(key: string, value: string) => boolean} */
  set(key, value) {
    try {
      localStorage.setItem(`inarow/1/${key}`, value);
      return true;
    } catch {
      return false;
    }
  },
};

/** Restores each control that has `data-keep`, and keeps its changes. */
export function keepSettings() {
  for (const control of /** @type {NodeListOf<HTMLInputElement>} */ (document.querySelectorAll("[data-keep]"))) {
    const [value, isSwitch] = [kept.get(control.id), control.type === "checkbox"];
    if (value !== null) Object.assign(control, isSwitch ? { checked: value === "true" } : { value });
    control.addEventListener("change", () => kept.set(control.id, isSwitch ? `${control.checked}` : control.value));
  }
}

/** Keeps the game as SGF or, if its tree is too large for that, the current line as a link. */
export class Keeper {
  #isTooLarge = false;

  /** @param {Client} client */
  constructor(client) {
    this.client = client;
  }

  /** To be called when another record has been loaded. */
  forgetSize() {
    this.#isTooLarge = false;
  }

  /**
   * @param {Position} position
   * @returns {Promise<string | undefined>} A warning, when it first fails to keep all.
   */
  async keep(position) {
    const isEmpty = position.played.length + position.variation.length === 0;
    const wasTooLarge = this.#isTooLarge && !isEmpty;
    // The engine refuses to save a tree that is past its own limits.
    const bytes = wasTooLarge ? undefined : (await this.client.save("kept.sgf").catch(() => undefined))?.bytes;
    this.#isTooLarge = !bytes || bytes.length > MAX_RECORD_BYTES || !kept.set("game", new TextDecoder().decode(bytes));
    if (!this.#isTooLarge) return;
    const loss = kept.set("game", `#${linkTo(position).split("#")[1]}`) ? "all but the current line" : "this game";
    return wasTooLarge ? undefined : `A reload would lose ${loss}; save your changes to a file.`;
  }

  async restore() {
    const game = kept.get("game");
    if (game) await (game.startsWith("#") ? replay(this.client, game) : this.client.load(new TextEncoder().encode(game)));
  }
}
