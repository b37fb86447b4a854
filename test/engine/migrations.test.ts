import { execFileSync } from "node:child_process";
import { cpSync, symlinkSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { expect, test } from "vitest";
import { project } from "../support/cli";
import { GODOT_PROFILE, godotSave, REFERENCE, ROOT, UNITY_KEY, unitySave } from "../support/corpus";
import { godotLoads, monoLoads } from "../support/referees";
import { scratch } from "../support/scratch";

const tool = (name) => execFileSync(join(REFERENCE, "tools", `install-${name}`), { encoding: "utf8" }).trim();
const refereeOf = (game) => join(REFERENCE, "games", game, "referee");
const profile = (base, migrations) =>
  JSON.stringify({ saves: [{ files: ["*.json"], extends: base, version: { current: 3 }, migrations }] });
const SCRIPTS = [
  { from: 1, to: 2, script: "two.js" },
  { from: 2, to: 3, script: "three.js" },
];

test("a patch, a script and a command each give the digest of Godot's own migration", () => {
  const command = [refereeOf("godot"), "migrate", "{in}", "{out}"];
  const { run, read } = project({
    "patch.profile": GODOT_PROFILE,
    "script.profile": profile("godot-envelope", SCRIPTS),
    "command.profile": profile("godot-envelope", [{ from: 1, to: 3, command }]),
    "two.js": "export default ({ body }) => { body.gold = body.coins; delete body.coins; }",
    "three.js": "module.exports = (save) => ({ ...save, body: { ...save.body, silver: save.body.silver ?? 0 } })",
    "slot.json": godotSave("rpg/slot_v1.json"),
  });
  const results = ["patch", "script", "command"].map((kind) => {
    const args = ["--profile", `${kind}.profile`, "--to", "latest", "-o", kind, "--allow-commands"];
    expect(run("migrate", "slot.json", ...args)).toMatchObject({ status: 0, stderr: "" });
    return read(kind);
  });
  const [theirs, ...ours] = godotLoads("envelope", [godotSave("rpg/slot_v1_migrated.json"), ...results], "--no-value");
  for (const verdict of ours)
    expect(verdict).toMatchObject({ verdict: "ok", version: 3, digest_ordered: theirs.digest_ordered });
});

test("scripts bring forward the Steel Soul save that the Unity game's own code refuses", () => {
  const command = [refereeOf("unity"), "--runtime", "mono", "migrate", "{in}", "{out}"];
  const { run, read } = project(
    {
      "savewright.json": profile("unity-hmac", SCRIPTS),
      "command.profile": profile("unity-hmac", [{ from: 1, to: 3, command }]),
      "two.js": `export default function (save) {
        const entries = Object.entries(save.Stats);
        entries.splice(entries.findIndex(([name]) => name === "DamageDealt"), 0, ["DistanceTraveled", float(0)]);
        save.Stats = Object.fromEntries(entries);
      }`,
      "three.js": "export default (save) => { save.Inventory.FavoriteSlots ??= [] }",
      "steel.json": unitySave("versions/v1_steel.json"),
    },
    { SAVEWRIGHT_KEY: UNITY_KEY },
  );
  expect(run("migrate", "steel.json", "--profile", "command.profile", "--allow-commands")).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/exited with 1[\s\S]*\| .*refused/),
  });
  expect(run("migrate", "steel.json", "--to", "latest").status).toBe(0);
  expect(monoLoads("slot", [read("steel.v3.json")])).toMatchObject([{ verdict: "ok", version: 3 }]);
  expect(read("steel.v3.json").toString()).toBe(unitySave("versions/v1_steel.migrated.json").toString());
});

function sample(name, env) {
  const copy = project({}, env);
  cpSync(join(ROOT, "samples", name), copy.root, { recursive: true });
  return copy;
}

test("the Godot sample migrates by its script and by its own code", () => {
  const programs = scratch();
  symlinkSync(tool("godot4"), programs.path("godot"));
  const { run, read } = sample("godot", { PATH: programs.root + delimiter + process.env.PATH });
  const results = ["by-script", "by-command"].map((name) => {
    const { status, stderr } = run(
      "migrate",
      "saves/slot_1.json",
      "--profile",
      `${name}.json`,
      "-o",
      name,
      "--allow-commands",
    );
    expect(status, stderr).toBe(0);
    return read(name);
  });
  expect(godotLoads("envelope", results).map(({ value }) => /"gold".*\d/.exec(value)[0])).toEqual([
    '"gold": 12, "silver": 50',
    '"gold": 1250, "silver": 0',
  ]);
});

test("the .NET sample migrates by its own code", () => {
  const { run, read } = sample("dotnet", {
    PATH: dirname(tool("dotnet")) + delimiter + process.env.PATH,
    DOTNET_SYSTEM_GLOBALIZATION_INVARIANT: "1",
    DOTNET_CLI_TELEMETRY_OPTOUT: "1",
    DOTNET_CLI_WORKLOAD_UPDATE_NOTIFY_DISABLE: "1",
    NuGetAudit: "false",
    UseSharedCompilation: "false",
  });
  const { status, stderr } = run("migrate", "saves/save.json", "--allow-commands");
  expect(status, stderr).toBe(0);
  expect(read("saves/save.v2.json").toString()).toBe('{"Version":2,"Name":"Wren","Gold":1250}');
});
