// The opponent that cannot be beaten: level max with a strategy, in the game that its certificate is for.

import { newKept } from "./kept.js";
import { actingSeat, startOf } from "./position.js";

/** @import { Client, Reply } from "../client.js" */
/** @import { Game } from "./game.js" */
/** @import { Players } from "./kept.js" */

export class Perfect {
  /** The lines that end in a move of this opponent, and in which it has made all of its side's moves. @type {Set<string>} */
  #lines = new Set();
  #firstToMove;

  /** @param {Reply} claim The reply to `strategy`. */
  constructor({ game: { rows, cols, k, rule }, board, turn, value }) {
    this.newgame = `${rows} ${cols} ${k} ${rule}`;
    this.start = startOf({ newgame: this.newgame, setup: /[xo]/.test(board) || turn !== "black" ? `${board} ${turn}` : undefined });
    /** The user's seats from which it cannot be beaten. @type {Players["seat"][]} */
    this.seats = value === "draw" ? ["first", "second"] : [value === "black wins" ? "second" : "first"];
    this.#firstToMove = turn === "black" ? "first" : "second";
  }

  /** Undefined unless the engine has a strategy. @param {Client} client */
  static async of(client) {
    const { option } = await client.ask("options");
    return option.strategy === "off" ? undefined : new Perfect(await client.ask("strategy"));
  }

  /** The user's seat, which is `wanted` if possible. @param {Players["seat"]} wanted */
  seatFor(wanted) {
    return this.seats.includes(wanted) ? wanted : this.seats[0];
  }

  /** @param {Players["seat"]} wanted */
  newGame(wanted) {
    const seat = this.seatFor(wanted);
    return newKept(this.start, { players: { seat, level: "max" }, isEngineDue: seat !== this.#firstToMove });
  }

  /** Whether the game's start and players are this opponent's. @param {Game} game */
  isSetUp({ kept: { players }, position }) {
    return players?.level === "max" && this.seats.includes(players.seat) && `${startOf(position)}` === `${this.start}`;
  }

  /** Whether the user cannot win from the position on the board. A move made for the engine leaves the proof, and a pass may. @param {Game} game */
  holds(game) {
    const { position, kept } = game;
    if (position.played.includes("move pass")) return false;
    const toEnginesMove = actingSeat(position) === kept.players?.seat ? position.played : position.played.slice(0, -1);
    return this.isSetUp(game) && (toEnginesMove.length === 0 || this.#lines.has(toEnginesMove.join(";")));
  }

  /** Notes that the engine is about to take `action`. @type {(game: Game, action: string) => void} */
  note(game, action) {
    if (game.isEnginesTurn && this.holds(game)) this.#lines.add([...game.position.played, action].join(";"));
  }
}
