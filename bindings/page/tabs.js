// The tabs, of which one is open.

import { byId } from "./dom.js";
import { kept } from "./keeper.js";

/** @import { Layer } from "./board.js" */
/** @import { Cell } from "./cells.js" */

/**
 * @typedef {object} Tab
 * @property {() => void} forget Drops what it has found, as the position has changed.
 * @property {(isLatest: () => boolean) => Promise<void>} think Searches, for as long as no change has come.
 * @property {() => void} draw
 * @property {() => Layer[]} layers
 * @property {(cell: Cell) => void} click
 */

export class TabList {
  /**
   * @param {Record<string, Tab>} tabs By the ids of their panels.
   * @param {() => void} onSwitch
   */
  constructor(tabs, onSwitch) {
    this.tabs = tabs;
    this.all = Object.values(tabs);
    const names = Object.keys(tabs);
    this.name = names.find((name) => name === kept.get("tab")) ?? names[0];
    this.show(this.name);
    names.forEach((name, index) => {
      byId(`tab-${name}`).onclick = () => (this.show(name), onSwitch());
      byId(`tab-${name}`).onkeydown = (event) => {
        const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
        if (!step) return;
        const neighbour = byId(`tab-${names.at((index + step) % names.length)}`);
        event.preventDefault();
        neighbour.focus();
        neighbour.click();
      };
    });
  }

  get current() {
    return this.tabs[this.name];
  }

  /** @param {string} wanted */
  show(wanted) {
    this.name = wanted;
    kept.set("tab", wanted);
    for (const name of Object.keys(this.tabs)) {
      Object.assign(byId(`tab-${name}`), { ariaSelected: `${name === wanted}`, tabIndex: name === wanted ? 0 : -1 });
      byId(name).hidden = name !== wanted;
    }
  }
}
