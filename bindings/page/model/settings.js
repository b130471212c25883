// The user's settings, which persist between visits.

/** @import { Players } from "./kept.js" */

const DEFAULTS = {
  tab: "play",
  seat: /** @type {Players["seat"]} */ ("first"),
  level: "4",
  "line-count": "3",
  threats: false,
  scope: "",
  format: "sgf",
  theme: "light dark",
  numbers: false,
  chess: false,
};

/** `localStorage`, which may be full or disabled. The `1` in the keys is the format's version. */
export const stored = {
  /** @param {string} key */
  get(key) {
    try {
      return localStorage.getItem(`inarow/1/${key}`);
    } catch {
      return null;
    }
  },
  /** @type {(key: string, value: string | null) => void} */
  set(key, value) {
    try {
      if (value === null) localStorage.removeItem(`inarow/1/${key}`);
      else localStorage.setItem(`inarow/1/${key}`, value);
    } catch {
      // The setting then lasts only for this visit.
    }
  },
};

const restored = Object.entries(DEFAULTS).map(([key, usual]) => {
  const value = stored.get(key) ?? `${usual}`;
  return [key, typeof usual === "boolean" ? value === "true" : value];
});

/** Assigning a setting also stores it. @type {typeof DEFAULTS} */
export const settings = new Proxy(Object.fromEntries(restored), {
  set(target, /** @type {string} */ key, value) {
    stored.set(key, `${value}`);
    return Reflect.set(target, key, value);
  },
});
