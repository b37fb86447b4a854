import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

/** Programs that reach us compiled into another package's WebAssembly. */
const COMPILED_IN = readFileSync(new URL("notices.txt", import.meta.url), "utf8");

const MIT_TERMS = readFileSync(new URL("../LICENSE", import.meta.url), "utf8")
  .replace(/^.*?(?=Permission)/s, "")
  .trim();

/** For a package that names its licence but has no file of it. */
function termsOf({ name, license, author }) {
  if (license !== "MIT") throw new Error(`${name} has no licence file. Add the terms of ${license} to notices.mjs.`);
  return `Copyright (c) ${author?.name ?? author}\n\n${MIT_TERMS}`;
}

/** The licence of every package of which some code is in the bundles that `metafiles` describe. */
export function noticesFor(metafiles) {
  const inputs = metafiles
    .flatMap(({ outputs }) => Object.values(outputs))
    .flatMap(({ inputs }) => Object.entries(inputs));
  const folders = inputs.flatMap(
    ([file, { bytesInOutput }]) => (bytesInOutput && /.*node_modules\/(@[^/]+\/)?[^/]+/.exec(file)?.[0]) || [],
  );
  const notices = [...new Set(folders)].sort().map((folder) => {
    const manifest = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
    const { name, version, license } = manifest;
    const texts = readdirSync(folder).filter((file) => /^(licen[sc]e|notice|copying)/i.test(file));
    const text = texts.map((file) => readFileSync(join(folder, file), "utf8").trim()).join("\n\n");
    return `${name} ${version} (${license})\n\n${text || termsOf(manifest)}\n`;
  });
  return [
    "Savewright includes the following software, each under its own licence.\n",
    ...notices,
    `${COMPILED_IN}\n${MIT_TERMS}\n`,
  ].join(`\n${"-".repeat(100)}\n\n`);
}
