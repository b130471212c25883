// The arguments and results of the typed methods. A result is the closing object of the JSON protocol.

/** From 0 at the top left. */
export type Cell = [row: number, col: number];
/** A cell, or its name such as `h8`. */
export type CellLike = Readonly<Cell> | string;
/** Only in renju does the engine choose to pass. */
export type Move = Cell | "pass";
export type Color = "black" | "white";
export type Seat = "first" | "second";
export type Rule = "freestyle" | "standard" | "renju" | "caro" | "caro-exact";
export type Level = number | "max" | "random" | "neighbour";
export type Outcome = "black wins" | "white wins" | "draw";
/** For the side to move, and with exactly one key. A `win` or a `loss` is proven, within that many plies. */
export type Score = { cp?: number; win?: number; loss?: number };

export interface StartOptions {
  /** A network or tables that you have trained, in place of the built-in ones. */
  weights?: Uint8Array;
}

export interface Options {
  level?: Level;
  seed?: number | bigint | "random";
  /** In megabytes. */
  hash?: number;
  variety?: number;
  stones?: "classic" | "xo";
  branches?: boolean;
}

export interface Rules {
  rows: number;
  cols: number;
  k: number;
  rule?: Rule;
}

export interface Stones {
  black?: readonly CellLike[];
  white?: readonly CellLike[];
}

/** Times are in milliseconds. The first limit met ends the search. */
export interface Limits {
  nodes?: number;
  depth?: number;
  movetime?: number;
  btime?: number;
  wtime?: number;
  binc?: number;
  winc?: number;
  /** Until `stop`, or the next command. */
  infinite?: boolean;
}

export interface SearchOptions extends Limits {
  only?: readonly CellLike[];
  except?: readonly CellLike[];
  onInfo?: (info: Info) => void;
}

export interface SolveOptions extends Limits {
  scope?: "fours" | "threats";
  all?: boolean;
  shortest?: boolean;
  /** Called after every five million nodes. */
  onInfo?: (info: { nodes: number }) => void;
}

export interface LoadOptions {
  rule?: Rule;
  /** Which of the file's games to load, from 1. */
  number?: number;
  moves?: number;
  /** The text encoding, such as `gbk`, if the file does not declare one. */
  encoding?: string;
}

/** Both are absent while the game goes on. */
export interface Ending {
  result?: Outcome;
  /** The winning stones. */
  line?: Cell[];
}

export interface Play extends Ending {
  /** Absent only if an opening's `action` has placed no stone. */
  bestmove?: Move;
  action?: string;
}

export interface Info {
  depth: number;
  score: Score;
  nodes: number;
  time?: number;
  nps?: number;
  multipv?: number;
  winrate: number;
  pv: Move[];
}

export interface Analysis {
  bestmove: Move;
  /** The last report on each line, the best first. */
  lines: Info[];
}

export interface Solution {
  value: Outcome | "unknown";
  reason?: "exhausted" | "limit" | "memory";
  bestmove?: Move;
  pv?: Move[];
  /** With `all`. */
  cell?: { cell: Cell; value: Outcome | "unknown" }[];
}

export interface Review {
  move: { number: number; cell: Cell; score: Score; best: Cell; winrate: number; mark?: string }[];
  note: { number: number; grade: "inaccuracy" | "mistake" | "blunder"; drop: number; pv: Cell[] }[];
  summary: Record<Color, Record<"moves" | "inaccuracies" | "mistakes" | "blunders" | "marks" | "drop", number>>;
}

export interface Status {
  game: Required<Rules>;
  /** The rows from the top, joined by `/`, of `x`, `o` and `.`. */
  board: string;
  moves: Move[];
  turn: Color;
  result: Outcome | "ongoing";
  opening?: { name: string; seat: Seat; may: ("move" | "choose" | "declare" | "offer" | "select")[] };
  offers?: number;
  offered?: Cell[];
  seats?: { black: Seat };
}

export interface Evaluation {
  eval: { cp: number; winrate: number };
  policy: { cell: Cell; probability: number }[];
}

export interface Threat {
  color: Color;
  kind: "five" | "open-four" | "double" | "four" | "three" | "fours";
  cells: Move[];
}

export interface GameRecord {
  newgame: string;
  setup?: string;
  black?: string;
  white?: string;
  /** Commands, such as `move 7,7`. */
  played: string[];
  next: string[];
  label: { cell: Cell; text: string }[];
  line?: Cell[];
  /** The result that the file gives, which the board need not show. */
  stated?: Outcome;
  ending?: "five" | "foul" | "time" | "resignation" | "forfeit";
  /** The number of games in the file, if it has several. */
  games?: number;
  more?: true;
}

export interface Loaded {
  /** What the reader guessed, skipped or found contradictory. */
  notes?: string[];
}

export interface Saved {
  bytes: Uint8Array;
  /** What the format cannot hold. */
  omitted: string[];
}
