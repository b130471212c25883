#!/usr/bin/env node
// The engine on stdin and stdout, or with the argument `bench` its benchmark.

import { createInterface } from "node:readline";

import { start } from "./node.js";

const args = process.argv.slice(2).join(" ");
if (args !== "" && args !== "bench") {
  console.error("usage: inarow-wasm [bench]");
  process.exit(2);
}

/** @type {import("./engine.js").Engine} */
const engine = await start();
engine.onLine = (line) => process.stdout.write(`${line}\n`);
engine.onEnd = (failure) => {
  if (failure) console.error(`inarow-wasm: ${failure.message}`);
  process.exitCode = failure ? 2 : 0;
  process.stdin.destroy();
};
process.stdout.on("error", () => engine.terminate());
if (args === "bench") {
  engine.bench();
  engine.end();
} else {
  const lines = createInterface({ input: process.stdin, crlfDelay: Infinity });
  lines.on("line", (line) => engine.send(line)).on("close", () => engine.end());
}
