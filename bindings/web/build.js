// Builds the package into dist/, and the board as static files into site/.
// The argument is Cargo's profile; the default is release.

import { execFileSync } from "node:child_process";
import { cpSync, readFileSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

import { buildSync } from "esbuild";

const TARGET = "wasm32-unknown-unknown";
// The solver recurses several frames for each of up to 1,024 moves.
const FLAGS = "-C target-feature=+simd128 -C link-arg=-zstack-size=16777216";

/** @type {(program: string, args: string[], env?: object) => string} */
const run = (program, args, env = {}) =>
  execFileSync(program, args, { env: { ...process.env, ...env }, encoding: "utf8", stdio: ["ignore", "pipe", "inherit"] });

/** @param {string} profile */
function compile(profile) {
  const env = { CARGO_TARGET_WASM32_UNKNOWN_UNKNOWN_RUSTFLAGS: FLAGS };
  run("cargo", ["build", "--locked", "--target", TARGET, "--profile", profile], env);
  const { target_directory: target } = JSON.parse(run("cargo", ["metadata", "--no-deps", "--format-version=1"]));
  const module = join(target, TARGET, profile === "dev" ? "debug" : profile, "inarow_web.wasm");
  run("cargo", ["run", "--locked", "--package", "inarow-bindgen", "--example", "bindgen", module, "generated"]);
}

function bundle() {
  // The module and the workers are inlined, so that no bundler needs settings and a page works from a file.
  const [worker, relay] = ["worker", "relay"].map(
    (name) => buildSync({ entryPoints: [`js/browser-${name}.js`], bundle: true, minify: true, write: false }).outputFiles[0].text,
  );
  const wasm = readFileSync("generated/inarow_bg.wasm", "base64");
  writeFileSync("generated/worker-sources.js", `export default ${JSON.stringify({ worker, relay })};`);
  writeFileSync("generated/module-base64.js", `export default "${wasm}";`);
  const entryPoints = ["browser", "node", "node-worker", "cli"].map((name) => `js/${name}.js`);
  buildSync({ entryPoints, outdir: "dist", bundle: true, splitting: true, format: "esm", external: ["node:*"] });
  const types = ["--strict", "--allowJs", "--declaration", "--emitDeclarationOnly", "--skipLibCheck", "--outDir", "dist/types"];
  const resolution = ["--target", "es2023", "--module", "esnext", "--moduleResolution", "bundler"];
  run(process.execPath, ["node_modules/typescript/bin/tsc", "js/index.ts", ...types, ...resolution]);
}

function buildSite() {
  buildSync({ entryPoints: ["js/site.js"], outfile: "site/main.js", bundle: true });
  for (const name of readdirSync("../page", { encoding: "utf8", recursive: true }).filter((name) => /\.(css|svg|LICENSE)$/.test(name))) {
    cpSync(join("../page", name), join("site", name));
  }
  // A page that is opened as a file may not load modules.
  writeFileSync("site/index.html", readFileSync("../page/index.html", "utf8").replace('type="module"', "defer"));
}

process.chdir(fileURLToPath(new URL(".", import.meta.url)));
for (const folder of ["dist", "generated", "site"]) rmSync(folder, { recursive: true, force: true });
compile(process.argv[2] ?? "release");
bundle();
buildSite();
