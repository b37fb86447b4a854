// Drives a real VS Code workbench (code-server in headless Chromium) with no network.
import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { accessSync, constants, existsSync } from "node:fs";
import { mkdir, mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import path from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { promisify } from "node:util";
import { chromium } from "playwright-core";

const run = promisify(execFile);
const INSTALLER = fileURLToPath(new URL("../tools/install-code-server", import.meta.url));

const SETTINGS = {
  // These two restore the desktop defaults, which differ in a browser.
  "files.autoSave": "off",
  "workbench.editorLargeFileConfirmation": 1024,
  "workbench.startupEditor": "none",
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "chat.disableAIFeatures": true,
  "extensions.autoCheckUpdates": false,
  "extensions.ignoreRecommendations": true,
  "json.schemaDownload.enable": false,
  "npm.fetchOnlinePackageInfo": false,
  "typescript.disableAutomaticTypeAcquisition": true,
  "telemetry.telemetryLevel": "off",
};

const CHROMIUM_ARGS = [
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-gpu",
  "--disable-quic",
  "--disable-sync",
  "--no-first-run",
  "--no-proxy-server",
  "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
];

/**
 * Starts code-server and Chromium on a throwaway profile. Always call `stop()` on the result.
 * @param {object} [options]
 * @param {string} [options.folder] Folder to open; an empty window when omitted.
 * @param {string} [options.vsix] Package to install first.
 * @param {string | string[]} [options.developmentPath] Unpackaged extension folder(s) to load.
 * @param {string} [options.testsPath] Module whose `run()` returns a promise; `testResult` gets the exit code.
 * @param {object} [options.settings] User settings, laid over the defaults above.
 * @param {object} [options.env] Extra environment for the server and the extension host.
 * @param {boolean} [options.restricted] Leave Workspace Trust on.
 * @param {(type: string, text: string) => void} [options.onConsole] Receives the page's console.
 */
export async function startWorkbench(options = {}) {
  const workbench = new Workbench();
  try {
    await workbench.start(options);
    return workbench;
  } catch (error) {
    await workbench.stop();
    throw error;
  }
}

class Workbench {
  #server;
  #origin;
  #killServer = () => {
    try {
      process.kill(-this.#server.pid, "SIGKILL");
    } catch {
      // The process group is already gone.
    }
  };

  async start(options) {
    this.profile = await mkdtemp(path.join(tmpdir(), "workbench-"));
    await this.#startServer(options);
    this.browser = await chromium.launch({ executablePath: findChromium(), args: CHROMIUM_ARGS });
    const context = await this.browser.newContext({
      viewport: { width: 1280, height: 800 },
      permissions: ["clipboard-read", "clipboard-write"],
    });
    context.setDefaultTimeout(60_000);
    this.page = await context.newPage();
    this.page.on("console", (message) => options.onConsole?.(message.type(), message.text()));
    this.page.on("dialog", (dialog) => dialog.accept()); // The browser's own "leave this page?".

    const payload = [options.developmentPath ?? []]
      .flat()
      .map((folder) => ["extensionDevelopmentPath", this.#remoteUri(folder)]);
    if (options.testsPath) payload.push(["extensionTestsPath", await this.#prepareSuite(options.testsPath)]);
    const url = new URL(this.#origin);
    if (options.folder) url.searchParams.set("folder", path.resolve(options.folder));
    else url.searchParams.set("ew", "true");
    url.searchParams.set("payload", JSON.stringify(payload));
    await this.page.goto(url.href);
    await this.#restored();
  }

  async #startServer({ vsix, settings, env, restricted }) {
    const launcher = process.env.CODE_SERVER ?? (await run(INSTALLER)).stdout.trim();
    const inProfile = (...parts) => path.join(this.profile, ...parts);
    await mkdir(inProfile("data", "User"), { recursive: true });
    await writeFile(inProfile("data", "User", "settings.json"), JSON.stringify({ ...SETTINGS, ...settings }));
    await writeFile(inProfile("config.yaml"), "auth: none\n");
    const args = [
      `--config=${inProfile("config.yaml")}`,
      `--user-data-dir=${inProfile("data")}`,
      `--extensions-dir=${inProfile("extensions")}`,
    ];
    const fullEnv = { ...process.env, XDG_DATA_HOME: inProfile("xdg"), EXTENSIONS_GALLERY: "{}", ...env };
    // PORT would override --bind-addr; the other sends the command to an editor that is already open.
    delete fullEnv.PORT;
    delete fullEnv.VSCODE_IPC_HOOK_CLI;
    if (vsix) await run(launcher, [...args, "--install-extension", path.resolve(vsix)], { env: fullEnv });

    args.push("--bind-addr=127.0.0.1:0", "--disable-telemetry", "--disable-update-check", "--disable-proxy");
    if (!restricted) args.push("--disable-workspace-trust");
    // Its own process group, so that one signal also ends the extension host and the watchers.
    this.#server = spawn(launcher, args, { env: fullEnv, detached: true, stdio: ["ignore", "pipe", "pipe"] });
    process.once("exit", this.#killServer);
    this.serverLog = "";
    this.#origin = await new Promise((resolve, reject) => {
      const collect = (chunk) => {
        this.serverLog += chunk;
        const listening = /listening on (http:\/\/127\.0\.0\.1:\d+)\//.exec(this.serverLog);
        if (listening) resolve(listening[1]);
      };
      this.#server.stdout.on("data", collect);
      this.#server.stderr.on("data", collect);
      this.#server.once("error", reject);
      this.#server.once("exit", () => reject(new Error(`code-server exited:\n${this.serverLog}`)));
    });
  }

  /** The workbench reports 0 when the extension host dies mid-suite, so a pass must also leave a marker. */
  async #prepareSuite(testsPath) {
    const wrapper = path.join(this.profile, "suite.cjs");
    const marker = path.join(this.profile, "suite-finished");
    await writeFile(
      wrapper,
      `exports.run = async () => {
        await require(${JSON.stringify(path.resolve(testsPath))}).run().then(() => {
          require("node:fs").writeFileSync(${JSON.stringify(marker)}, "");
        });
      };`,
    );
    let finish;
    this.testResult = new Promise((resolve) => {
      finish = resolve;
    });
    // The workbench calls this global, when it exists, as the suite ends.
    await this.page.exposeFunction("codeAutomationExit", (code) => finish(code || (existsSync(marker) ? 0 : 1)));
    this.page.once("crash", () => finish(1)).once("close", () => finish(1));
    return this.#remoteUri(wrapper);
  }

  #remoteUri(file) {
    return `vscode-remote://${new URL(this.#origin).host}${pathToFileURL(file).pathname}`;
  }

  /** Until the extensions are registered, files open in the text editor and commands are missing. */
  #restored() {
    return this.page.waitForFunction(() =>
      ["code/didStartWorkbench", "code/didLoadExtensions"].every((mark) => performance.getEntriesByName(mark).length),
    );
  }

  /** Waits for an input box, optionally one whose title, prompt or rows show `text`, and answers it. */
  async input(answer, text) {
    const box = this.page.locator(".quick-input-widget", { hasText: text }).locator(".quick-input-box input");
    await box.fill(answer);
    await box.press("Enter");
  }

  /** Filters the open quick pick by `query` and clicks the first row that shows `label`. */
  async pick(label, query = label, options = {}) {
    const widget = this.page.locator(".quick-input-widget");
    await widget.locator(".quick-input-box input").fill(query, options);
    await widget
      .locator(".monaco-list-row", { has: this.page.getByText(label, { exact: true }) })
      .first()
      .click(options);
  }

  /** Runs a palette command by its full title, such as "View: Close All Editors". */
  async palette(title) {
    const attempt = async () => {
      await this.page.keyboard.press("F1");
      await this.pick(title, `>${title}`, { timeout: 3000 });
    };
    // An editor that is still opening takes the focus, which closes the palette.
    await attempt().catch(attempt).catch(attempt);
  }

  /** Opens a file (absolute, or relative to the folder) in its default editor, through Quick Open. */
  async openFile(file) {
    await this.page.keyboard.press("F1");
    await this.pick(path.basename(file), file);
    await this.page
      .locator(".tab.active", { hasText: path.basename(file) })
      .first()
      .waitFor();
  }

  /** Clicks a button of the modal dialog and returns what the dialog said. */
  async dialog(button) {
    const box = this.page.locator(".monaco-dialog-box");
    const text = await box.locator(".dialog-message-container").innerText();
    await box.getByRole("button", { name: button, exact: true }).click();
    return text;
  }

  /** The page inside the `index`th visible webview, as a Playwright FrameLocator. */
  webview(index = 0) {
    return this.page.locator("iframe.webview.ready:visible").nth(index).contentFrame().frameLocator("#active-frame");
  }

  /** Waits until the active tab shows (or no longer shows) unsaved changes. */
  waitForDirty(dirty = true) {
    return this.page
      .locator(`.editor-group-container.active .tab.active${dirty ? ".dirty" : ":not(.dirty)"}`)
      .waitFor();
  }

  /** Reloads the window with a new extension host, which is how hot exit is exercised. */
  async reload() {
    await Promise.all([this.page.waitForEvent("load"), this.palette("Developer: Reload Window")]);
    await this.#restored();
  }

  screenshot(file) {
    return this.page.screenshot({ path: file });
  }

  async stop() {
    await this.browser?.close();
    if (this.#server?.pid) {
      const running = this.#server.exitCode === null && this.#server.signalCode === null;
      this.#killServer();
      process.off("exit", this.#killServer);
      if (running) await once(this.#server, "exit");
    }
    if (this.profile) await rm(this.profile, { recursive: true, force: true, maxRetries: 5 });
  }
}

function findChromium() {
  if (process.env.CHROMIUM) return process.env.CHROMIUM;
  for (const name of ["chromium", "chromium-browser", "google-chrome"]) {
    for (const folder of (process.env.PATH ?? "").split(path.delimiter)) {
      try {
        accessSync(path.join(folder, name), constants.X_OK);
        return path.join(folder, name);
      } catch {
        // Not in this folder.
      }
    }
  }
  throw new Error("Chromium is not on PATH: install it, or set CHROMIUM to its executable.");
}
