import assert from "node:assert/strict";
import { test } from "node:test";

import { start } from "../dist/node.js";

/** @type {(name: string, body: (engine: import("../js/engine.js").Engine) => Promise<void>) => void} */
const withEngine = (name, body) =>
  test(name, async () => {
    const engine = await start();
    await body(engine).finally(() => engine.terminate());
  });

withEngine("each kind of search can be stopped, and the game stays", async (engine) => {
  await engine.ask("newgame gomoku");
  await engine.ask("moves h8 h9");
  const status = await engine.ask("status");
  for (const search of ["analyze infinite", "analyze depth 200", "solve", "review depth 200", "perft 9"]) {
    const reply = engine.ask(search);
    await new Promise((resolve) => setTimeout(resolve, 50));
    await engine.stop();
    assert.equal((await reply).at(-1), "ok", search);
  }
  assert.deepEqual(await engine.ask("status"), status);
});

withEngine("files pass through the caller", async (engine) => {
  const saved = [];
  engine.onFile = (name, bytes) => saved.push(name, new TextDecoder().decode(bytes));
  engine.putFile("a", new TextEncoder().encode("(;B[hh];W[ii])"));
  assert.deepEqual([await engine.ask("load a"), await engine.ask("save b.txt")], [["ok"], ["ok"]]);
  assert.deepEqual(saved, ["b.txt", "h8i9\n"]);
  assert.match((await engine.ask("load package.json"))[0], /^error file /);
});

withEngine("no question is left waiting", async (engine) => {
  await assert.rejects(engine.ask("id\nid"), /one command/);
  const [quit, later] = [engine.ask("quit"), engine.ask("id")];
  assert.deepEqual(await quit, ["ok"]);
  await assert.rejects(later, /has ended/);
});
