// `npm test`: lint, types, and the unit, command-line, grammar, in-host and browser tests.
// `npm run test:engines`: the suite in which real Godot and Mono judge what we write.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { buildPackage, installPrograms, installTool, REFERENCE, run } from "./setup.mjs";

const tool = (name, ...args) => run(resolve("node_modules", ".bin", name), args);

buildPackage();
installPrograms("godot3-server");
// The browser tests end with a real engine loading the file, so both suites need the engines.
for (const name of ["godot4", "dotnet", "mono"]) installTool(name);

if (process.argv[2] === "engines") tool("vitest", "run", "--project=engine");
else {
  installPrograms("chromium");
  installTool("code-server");
  tool("biome", "check", "--error-on-warnings");
  tool("tsc");
  tool("vscode-tmgrammar-test", "test/grammar/*.txt");
  tool("vitest", "run", "--project=unit", "--project=cli");
  await runInHost();
  tool("vitest", "run", "--project=browser");
}

async function runInHost() {
  const { runTests } = await import("@vscode/test-electron");
  const folder = mkdtempSync(join(tmpdir(), "savewright-host-"));
  try {
    await runTests({
      vscodeExecutablePath: resolve(REFERENCE, "vscode", "test-launcher.mjs"),
      extensionDevelopmentPath: resolve("."),
      extensionTestsPath: resolve("test", "host", "suite.cjs"),
      extensionTestsEnv: { SAVEWRIGHT_HOME: join(folder, ".home") },
      launchArgs: [folder],
    });
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
