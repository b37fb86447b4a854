// Runs the common commands on copies of the samples, and keeps what V8 compiled for them.
import { cpSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { codeCacheOf, loadBundle } from "../src/cli/precompiled";

async function precompile(): Promise<void> {
  const [bundle, folder] = [resolve("dist", "cli-commands.js"), mkdtempSync(join(tmpdir(), "savewright-"))];
  process.env.SAVEWRIGHT_HOME = join(folder, "home");
  cpSync("samples", folder, { recursive: true });
  const { exports, script } = loadBundle(bundle);
  const commands = exports as typeof import("../src/cli/commands");
  const [options, save] = [{ profile: join(folder, "savewright.json") }, join(folder, "godot", "saves", "slot_0.json")];
  await commands.check([save, join(folder, "unity", "saves")], options);
  await commands.decode(save, options);
  await commands.set(save, ["/body/gold", "1"], options);
  writeFileSync(codeCacheOf(bundle), script.createCachedData());
  rmSync(folder, { recursive: true });
}

void precompile();
