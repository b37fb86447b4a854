// Builds the extension and opens VS Code on a copy of samples/, so that trying things leaves the repository clean.
import { cpSync, existsSync, mkdirSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { buildPackage, findProgram, installTool, run } from "./setup.mjs";

buildPackage();
const folder = resolve(".scratch", "samples");
if (!existsSync(folder)) cpSync("samples", folder, { recursive: true });
const inDevelopment = [`--extensionDevelopmentPath=${resolve(".")}`, folder, join(folder, "README.md")];

const own = findProgram("code");
const downloaded = own ? undefined : await download();
if (own) run(own, ["--new-window", ...inDevelopment]);
else if (downloaded)
  run(downloaded, [`--user-data-dir=${resolve(".vscode-test", "user-data")}`, ...sandboxFlags(), ...inDevelopment]);
else serve();

async function download() {
  if (process.platform === "linux" && !process.env.DISPLAY && !process.env.WAYLAND_DISPLAY) return undefined;
  const { downloadAndUnzipVSCode } = await import("@vscode/test-electron");
  return downloadAndUnzipVSCode().catch((error) => console.error(`VS Code could not be downloaded: ${error.message}`));
}

function sandboxFlags() {
  return process.getuid?.() === 0 ? ["--no-sandbox"] : [];
}

function serve() {
  const server = installTool("code-server");
  const home = resolve(".scratch", "code-server");
  mkdirSync(home, { recursive: true });
  writeFileSync(join(home, "config.yaml"), "auth: none\n");
  const profile = [
    `--config=${join(home, "config.yaml")}`,
    `--user-data-dir=${join(home, "data")}`,
    `--extensions-dir=${join(home, "extensions")}`,
  ];
  const { PORT = "8080", VSCODE_IPC_HOOK_CLI: _, ...inherited } = process.env;
  const env = { ...inherited, EXTENSIONS_GALLERY: "{}" };
  run(server, [...profile, "--install-extension", "savewright.vsix", "--force"], { env });
  console.log(`\nOpen http://127.0.0.1:${PORT}/ in a browser. Ctrl+C stops the server.\n`);
  run(
    server,
    [
      ...profile,
      `--bind-addr=127.0.0.1:${PORT}`,
      "--disable-telemetry",
      "--disable-update-check",
      "--disable-workspace-trust",
      folder,
    ],
    { env },
  );
}
