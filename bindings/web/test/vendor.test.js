// The page has copies of its two libraries, so that the program builds without Node.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import test from "node:test";

const read = (path) => readFileSync(new URL(path, import.meta.url), "utf8");

test("each copy is that of the package in the lock file", () => {
  for (const [name, module, licence] of [["lit-html", "lit-html.js", "LICENSE"], ["idb-keyval", "dist/index.js", "LICENCE"]]) {
    assert.equal(read(`../../page/vendor/${name}.js`), read(`../node_modules/${name}/${module}`));
    assert.equal(read(`../../page/vendor/${name}.LICENSE`), read(`../node_modules/${name}/${licence}`));
  }
});
