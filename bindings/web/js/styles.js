// The options that affect the form of replies. The typed methods need fixed values, while `ask` keeps the user's.

/** Each option's values, the default first. */
const VALUES = new Map([
  ["format", ["text", "json"]],
  ["coords", ["zero", "one", "names", "chess"]],
  ["info", ["off", "on"]],
  ["winrate", ["off", "on"]],
]);
const TYPED = new Map([["format", "json"], ["coords", "zero"], ["info", "on"], ["winrate", "on"]]);

/** @param {string} name */
export const isStyle = (name) => VALUES.has(name.toLowerCase());

/** Returns `set` commands only when the style must change, because any command ends an infinite search. */
export class Styles {
  #asked = new Map([...VALUES].map(([name, values]) => [name, values[0]]));
  #current = this.#asked;

  beforeTyped() {
    return this.#change(TYPED);
  }

  /** @param {string} command */
  beforeAsking(command) {
    const changes = this.#change(this.#asked);
    const [, name, value] = /^[\s,]*set[\s,]+(\w+)[\s,]+(\w+)[\s,]*(\s#.*)?$/.exec(command.normalize("NFKC").toLowerCase()) ?? [];
    if (VALUES.get(name)?.includes(value)) this.#asked.set(name, value);
    return changes;
  }

  /** @param {Map<string, string>} style */
  #change(style) {
    const differing = [...style].filter(([name, value]) => this.#current.get(name) !== value);
    this.#current = style;
    return differing.map(([name, value]) => `set ${name} ${value}`);
  }
}
