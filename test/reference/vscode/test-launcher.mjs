#!/usr/bin/env node
// Stands in for desktop VS Code as the `vscodeExecutablePath` of @vscode/test-electron's runTests:
// runs the suite in code-server's extension host and exits with the suite's code.
import { setTimeout as delay } from "node:timers/promises";
import { startWorkbench } from "./workbench.mjs";

const STARTUP_CHATTER =
  /^(Resolv\w+ connection token|Creating a socket|Failed to load resource: .* 404|\[reconnection-grace-time]|\[Service Worker]|The web worker extension host|An iframe which has both|Found unexpected service worker|\w+ (fetching )?additional builtin extensions)/;

const args = process.argv.slice(2);
const values = (flag) => args.filter((arg) => arg.startsWith(`${flag}=`)).map((arg) => arg.slice(flag.length + 1));
const limitSeconds = Number(process.env.WORKBENCH_TEST_TIMEOUT ?? 300);

const workbench = await startWorkbench({
  folder: args[0]?.startsWith("-") ? undefined : args[0],
  developmentPath: values("--extensionDevelopmentPath"),
  testsPath: values("--extensionTestsPath")[0],
  onConsole(_type, text) {
    const line = text.replace(/^%c *[A-Z]+ (color|background): \S+ /, "");
    if (process.env.WORKBENCH_VERBOSE || !STARTUP_CHATTER.test(line)) console.log(line);
  },
});
const code = await Promise.race([
  workbench.testResult,
  delay(limitSeconds * 1000).then(() => {
    console.error(`The suite gave no result within ${limitSeconds} s.`);
    return 124;
  }),
]);
await workbench.stop();
process.exit(code);
