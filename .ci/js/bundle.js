// Makes the minified files that the server embeds, in internal/web/static/dist. They are committed,
// so that building Tickwire needs no Node.

import { createHash } from "node:crypto";
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";
import { minify } from "terser";

const PAGES = "internal/web/static";
const DIST = `${PAGES}/dist`;

process.chdir(fileURLToPath(new URL("../..", import.meta.url)));
rmSync(DIST, { recursive: true, force: true });

const { metafile } = await build({
  absWorkingDir: process.cwd(),
  entryPoints: [
    { in: "js/src/tickwire.js", out: "tickwire" },
    { in: "js/src/tickwire.d.ts", out: "tickwire.d" },
    { in: `${PAGES}/stock/main.js`, out: "stock/main" },
    { in: `${PAGES}/stock/main.css`, out: "stock/main" },
    { in: `${PAGES}/inspector/main.js`, out: "inspector/main" },
  ],
  outdir: DIST,
  assetNames: "stock/[name]",
  loader: { ".svg": "file", ".d.ts": "copy" },
  bundle: true,
  minify: true,
  format: "esm",
  target: "es2022",
  metafile: true,
  logLevel: "warning",
});

// The ES module has a budget, and Terser takes a further twentieth off its gzipped size.
const { code } = await minify(readFileSync(`${DIST}/tickwire.js`, "utf8"), { module: true, ecma: 2022 });
writeFileSync(`${DIST}/tickwire.js`, code);

// A Go test compares these hashes with the sources. It leaves out carriage returns too, which Git may add on Windows.
const sources = [".ci/js/bundle.js", ...Object.keys(metafile.inputs).filter((name) => !name.startsWith("(disabled):"))];
const hashOf = (/** @type {string} */ name) => createHash("sha256").update(readFileSync(name, "utf8").replaceAll("\r", "")).digest("hex");
writeFileSync(`${DIST}/sources.txt`, sources.sort().map((name) => `${hashOf(name)}  ${name}\n`).join(""));
