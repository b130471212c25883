// The person's choices, which last from visit to visit.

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

/** The browser's small storage, which may be full or switched off. The `1` in its keys is their format's version. */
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
      // The choice then lasts for this visit.
    }
  },
};

const restored = Object.entries(DEFAULTS).map(([key, usual]) => {
  const value = stored.get(key) ?? `${usual}`;
  return [key, typeof usual === "boolean" ? value === "true" : value];
});

/** To assign a setting is to store it. @type {typeof DEFAULTS} */
export const settings = new Proxy(Object.fromEntries(restored), {
  set(target, /** @type {string} */ key, value) {
    stored.set(key, `${value}`);
    return Reflect.set(target, key, value);
  },
});
