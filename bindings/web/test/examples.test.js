// The examples in the manual are type-checked against the built package, and run.

import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { cpSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

// Within the package, its own name can be imported.
const FOLDER = "generated/examples";
const PAGES = ["README.md", "../../docs/library.md"];

const blocksOf = (page) => [...readFileSync(page, "utf8").matchAll(/^```js\n(.*?)^```/gms)].map(([, code]) => code);
const examples = PAGES.flatMap(blocksOf).map((code, index) => ({ code, name: `${index + 1}.js` }));

mkdirSync(FOLDER, { recursive: true });
for (const { code, name } of examples) writeFileSync(join(FOLDER, name), code);
cpSync("../../tests/formats/network-2.bin", join(FOLDER, "my.net"));

test("the examples are well typed, and a wrong one would not be", () => {
  for (const page of PAGES) assert.notEqual(blocksOf(page).length, 0, page);
  writeFileSync(join(FOLDER, "wrong.js"), 'import { start } from "inarow";\n(await (await start()).status()).turn.toFixed();\n');
  const files = [...examples.map(({ name }) => name), "wrong.js"].map((name) => join(FOLDER, name));
  const flags = ["--noEmit", "--strict", "--allowJs", "--checkJs", "--target", "es2023", "--module", "nodenext"];
  const { stdout } = spawnSync(process.execPath, ["node_modules/typescript/bin/tsc", ...flags, ...files], { encoding: "utf8" });
  assert.deepEqual(stdout.match(/^\S+(?=\(\d)/gm), [`${FOLDER}/wrong.js`], stdout);
});

for (const { code, name } of examples) {
  test(`${FOLDER}/${name} prints what its comments say`, () => {
    const printed = execFileSync(process.execPath, [name], { cwd: FOLDER, encoding: "utf8" }).split("\n");
    const promised = [...code.matchAll(/console\.log\(.*\/\/ (.*)/g)].map(([, line]) => line);
    assert.notEqual(promised.length, 0);
    assert.deepEqual(printed.filter((line) => promised.includes(line)), promised);
  });
}
