import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, readFileSync, watch } from "node:fs";
import { dirname } from "node:path";
import { expect, test } from "vitest";
import { History } from "../../src/disk/history";
import { CLI, project } from "../support/cli";
import { dice } from "../support/random-edits";
import { envelope } from "../support/saves";

const KILLS = Number(process.env.KILLS ?? 15);
const PADDING = "x".repeat(300_000);
const save = (gold) => envelope(`{"args":["s:gold","i:${gold}","s:text","s:${PADDING}"],"type":"Dictionary"}`);
const isWhole = (text) => text === save(/i:(\d+)/.exec(text)?.[1]);

test("a process that is killed while it writes leaves the old save or the new one, and a history that opens", {
  timeout: 60_000 + 1000 * KILLS,
}, async () => {
  const { root, home, path, read, environment } = project({ "save.json": save(0) });
  const [history, { below }] = [new History(home.root), dice(1)];
  mkdirSync(home.path("history"));
  await history.keep(path("save.json"), read("save.json"));
  const [{ file: firstKept }] = await history.versionsOf(path("save.json"));
  let killed = 0;
  for (let gold = 1; killed < KILLS; gold++) {
    const before = read("save.json").toString();
    const child = spawn(process.execPath, [CLI, "set", "save.json", "/body/gold", String(gold)], {
      cwd: root,
      env: environment,
      stdio: "ignore",
    });
    // At one of the first changes to the history's folder or the save's, so that it is never too early to matter.
    let changesLeft = below(5);
    const watcher = watch(gold % 2 ? root : dirname(firstKept), () => changesLeft-- === 0 && child.kill("SIGKILL"));
    const [, signal] = await once(child, "exit");
    watcher.close();
    if (signal) killed++;
    const now = read("save.json").toString();
    expect(now === before || now === save(gold), `after writing ${gold}`).toBe(true);
    const kept = (await history.versionsOf(path("save.json"))).slice(-2).map(({ file }) => readFileSync(file, "utf8"));
    expect([kept.every(isWhole), now === before || kept.includes(before)]).toEqual([true, true]);
    expect(gold).toBeLessThan(5 * KILLS);
  }
});
