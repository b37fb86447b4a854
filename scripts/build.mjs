// Bundles everything into dist/.
import { execFileSync } from "node:child_process";
import { chmodSync, copyFileSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";
import { noticesFor } from "./notices.mjs";

process.chdir(fileURLToPath(new URL("..", import.meta.url)));
rmSync("dist", { recursive: true, force: true });
mkdirSync("dist");

const common = { bundle: true, minify: true, metafile: true, logLevel: "warning", outdir: "dist" };
// jsonc-parser's CommonJS build cannot be bundled.
// The extension runs in VS Code's own Node, which is older than the command line's.
const forNode = { ...common, platform: "node", target: "node22", mainFields: ["module", "main"] };

/** What few runs need gets a file of its own, which is not even read until then. */
const ON_DEMAND = {
  fflate: "zip",
  "@hpcc-js/wasm-zstd": "zstd",
  "quickjs-emscripten-core": "quickjs",
  "@jitl/quickjs-singlefile-cjs-release-sync": "quickjs-engine",
  "@vscode/tree-sitter-wasm": "tree-sitter",
};
const libraries = Object.fromEntries(Object.entries(ON_DEMAND).map(([name, file]) => [name, `lib-${file}`]));
const asSeparateFiles = {
  name: "separate-files",
  setup: ({ onResolve }) =>
    onResolve({ filter: /./ }, ({ path }) =>
      libraries[path] ? { path: `./${libraries[path]}.js`, external: true } : undefined,
    ),
};
/** Few commands use these, and loading them takes as long as opening a small save. */
const SELDOM_USED = /^node:(child_process|worker_threads|zlib|fs\/promises|timers\/promises)$/;
const onFirstUse = {
  name: "on-first-use",
  setup({ onResolve, onLoad }) {
    const namespace = "on-first-use";
    onResolve({ filter: SELDOM_USED }, (asked) =>
      asked.namespace === namespace ? undefined : { path: asked.path, namespace },
    );
    onLoad({ filter: /./, namespace }, ({ path }) => ({
      contents: `let loaded;
        const get = (_, name) => (name === "__esModule" ? undefined : (loaded ??= require("${path}"))[name]);
        module.exports = Object.create(new Proxy({}, { get }));`,
    }));
  },
};
const forOurCode = {
  ...forNode,
  supported: { "dynamic-import": false },
  external: ["vscode"],
  plugins: [asSeparateFiles, onFirstUse],
};

const bundles = await Promise.all([
  build({ ...forNode, entryPoints: Object.entries(libraries).map(([name, file]) => ({ in: name, out: file })) }),
  build({
    ...forOurCode,
    entryPoints: { cli: "src/cli/main.ts" },
    banner: { js: "#!/usr/bin/env node" },
  }),
  build({
    ...forOurCode,
    entryPoints: {
      "cli-commands": "src/cli/commands.ts",
      extension: "src/extension/main.ts",
      worker: "src/session/worker.ts",
    },
  }),
  build({ ...common, entryPoints: { webview: "webview/main.tsx" }, loader: { ".ttf": "file" }, assetNames: "[name]" }),
]);
await writeProfileSchema();
writeFileSync("dist/third-party-notices.txt", noticesFor(bundles.map(({ metafile }) => metafile)));
chmodSync("dist/cli.js", 0o755);
for (const file of ["tree-sitter.wasm", "tree-sitter-c-sharp.wasm"])
  copyFileSync(`node_modules/@vscode/tree-sitter-wasm/wasm/${file}`, `dist/${file}`);
const { outputFiles } = await build({ ...forNode, entryPoints: ["scripts/precompile.ts"], write: false });
execFileSync(process.execPath, { input: outputFiles[0].text, stdio: "pipe" });

async function writeProfileSchema() {
  const { outputFiles } = await build({ ...forNode, entryPoints: ["src/core/profile/schema.ts"], write: false });
  const module = { exports: {} };
  new Function("module", "require", outputFiles[0].text)(module, createRequire(import.meta.url));
  writeFileSync("dist/profile.schema.json", JSON.stringify(module.exports.profileJsonSchema(), null, 2));
}
