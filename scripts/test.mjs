// `npm test`: lint, types, and the unit, command-line, grammar, in-host, browser and engine tests.
// `npm run test:engines`: only the last, in which real Godot and Mono judge what we write.
// `npm run test:portable`: what needs only Node and a download of VS Code, and so runs on any system.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, openSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { buildPackage, fail, installPrograms, installTool, REFERENCE, run } from "./setup.mjs";

const suite = process.argv[2];
const tool = (name, ...args) => run(resolve("node_modules", ".bin", name), args);

buildPackage();
if (suite !== "portable") {
  installPrograms("godot3-server");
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
    await runBrowserBesideEngines();
  }
}

/** The browser tests mostly wait, so the engines get the time that they leave. */
async function runBrowserBesideEngines() {
  const vitest = resolve("node_modules", ".bin", "vitest");
  const log = join(mkdtempSync(join(tmpdir(), "savewright-")), "engines.log");
  const output = openSync(log, "w");
  const engines = spawn("nice", ["-n", "19", vitest, "run", "--project=engine", "--maxWorkers=1"], {
    stdio: ["ignore", output, output],
  });
  process.once("exit", () => engines.kill());
  tool("vitest", "run", "--project=browser");
  const [status] = await once(engines, "exit");
  console.log(readFileSync(log, "utf8"));
  rmSync(dirname(log), { recursive: true });
  if (status !== 0) fail("The engine tests failed.");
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
