// Decodes and encodes every file of a folder, and says whether the bytes come back. Nothing is written.
// Usage: node scripts/check-folder.mjs FOLDER [PROFILE]. A key is taken from the environment, as the command line does.
import { readdirSync, statSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";

const [folder, profileFile] = process.argv.slice(2);
if (!folder) {
  console.error("Usage: node scripts/check-folder.mjs FOLDER [PROFILE]");
  process.exit(2);
}

const core = await loadCore();
const profile = profileFile && (await core.loadProfile(profileFile));
const files = readdirSync(folder, { recursive: true })
  .filter((name) => !/(^|[\\/])\.|\.md$/.test(name) && statSync(join(folder, name)).isFile())
  .sort();
const counts = { same: 0, DIFFERS: 0, unopened: 0 };
for (const name of files) {
  const [outcome, detail] = await roundTrip(join(folder, name)).catch((error) => [
    "DIFFERS",
    core.describeError(error),
  ]);
  counts[outcome]++;
  console.log(`${outcome.padEnd(9)}${name}: ${detail}`);
}
console.log(`${counts.same} came back the same, ${counts.DIFFERS} did not, and ${counts.unopened} did not open.`);
process.exitCode = counts.same === files.length ? 0 : 1;

async function roundTrip(file) {
  const bytes = core.readBytes(file);
  const { save, error, report } = await core.examine(bytes, core.optionsFor(file, profile));
  if (!save) return ["unopened", core.describeError(error)];
  const { document } = save;
  const { root } = core.encodeLike(core.parseJson(core.formatJson(core.toJson(save.root))), save);
  const content = document.parsed.write(document.collapse(root));
  const isSame = core.draftOf(save, root).save.bytes.equals(bytes) && document.wrap(content).equals(bytes);
  return [isSame ? "same" : "DIFFERS", `${report.format.title}; checksum ${report.checksum.state}`];
}

async function loadCore() {
  const modules = [
    "core/problem",
    "core/readable/format",
    "core/readable/parse",
    "core/readable/to-json",
    "core/save/edit",
    "core/save/open",
    "core/save/write",
    "disk/profiles",
    "disk/read",
  ];
  const { outputFiles } = await build({
    stdin: {
      contents: modules.map((name) => `export * from "./${name}";`).join("\n"),
      resolveDir: fileURLToPath(new URL("../src", import.meta.url)),
    },
    bundle: true,
    platform: "node",
    mainFields: ["module", "main"],
    write: false,
  });
  const module = { exports: {} };
  new Function("module", "require", outputFiles[0].text)(module, createRequire(import.meta.url));
  return module.exports;
}
