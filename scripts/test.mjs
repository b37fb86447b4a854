// `npm test`: lint, types, and the unit, command-line, grammar, installation, in-host and browser tests.
// `npm run test:engines`: the suite in which real Godot and Mono judge what we write.
// `npm run test:portable`: what needs only Node and a download of VS Code, and so runs on any system.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { buildPackage, installPrograms, installTool, REFERENCE, run } from "./setup.mjs";

const suite = process.argv[2];
const tool = (name, ...args) => run(resolve("node_modules", ".bin", name), args);

buildPackage();
if (suite !== "portable") {
  installPrograms("godot3-server");
  // The browser tests end with a real engine loading the file, so both suites need the engines.
  for (const name of ["godot4", "dotnet", "mono"]) installTool(name);
}

if (suite === "engines") tool("vitest", "run", "--project=engine");
else {
  tool("biome", "check", "--error-on-warnings");
  tool("tsc");
  tool("vscode-tmgrammar-test", "test/grammar/*.txt");
  tool("vitest", "run", "--project=unit", "--project=cli");
  if (suite === "portable") await runInHost();
  else {
    installPrograms("chromium");
    installTool("code-server");
    await runInHost(resolve(REFERENCE, "vscode", "test-launcher.mjs"));
    tool("vitest", "run", "--project=browser");
  }
}

/** With no `launcher`, VS Code is downloaded. */
async function runInHost(launcher) {
  const { runTests } = await import("@vscode/test-electron");
  const folder = mkdtempSync(join(tmpdir(), "savewright-host-"));
  try {
    await runTests({
      vscodeExecutablePath: launcher,
      extensionDevelopmentPath: resolve("."),
      extensionTestsPath: resolve("test", "host", "suite.cjs"),
      extensionTestsEnv: { SAVEWRIGHT_HOME: join(folder, ".home") },
      launchArgs: [folder],
    });
  } finally {
    rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
  }
}
