import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

/** Programs that reach us compiled into another package's WebAssembly. */
const COMPILED_IN = readFileSync(new URL("notices.txt", import.meta.url), "utf8");

/** The licence of every package of which some code is in the bundles that `metafiles` describe. */
export function noticesFor(metafiles) {
  const inputs = metafiles
    .flatMap(({ outputs }) => Object.values(outputs))
    .flatMap(({ inputs }) => Object.entries(inputs));
  const folders = inputs.flatMap(
    ([file, { bytesInOutput }]) => (bytesInOutput && /.*node_modules\/(@[^/]+\/)?[^/]+/.exec(file)?.[0]) || [],
  );
  const notices = [...new Set(folders)].sort().map((folder) => {
    const { name, version, license, author } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
    const texts = readdirSync(folder).filter((file) => /^(licen[sc]e|notice|copying)/i.test(file));
    const text = texts.map((file) => readFileSync(join(folder, file), "utf8").trim()).join("\n\n");
    const fallback = `By ${author?.name ?? author}. The package has no licence file; the terms are at https://spdx.org/licenses/${license}.html`;
    return `${name} ${version} (${license})\n\n${text || fallback}\n`;
  });
  return ["Savewright includes the following software, each under its own licence.\n", ...notices, COMPILED_IN].join(
    `\n${"-".repeat(100)}\n\n`,
  );
}
