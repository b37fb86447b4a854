import { execFileSync } from "node:child_process";
import { cpSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { project } from "../support/cli";
import { REFERENCE, ROOT } from "../support/corpus";

const output = (program, args, cwd = undefined) => execFileSync(program, args, { cwd, encoding: "utf8" }).trim();
const tool = (name) => output(join(REFERENCE, "tools", `install-${name}`), []);

function samples() {
  const copy = project({}, { SAVEWRIGHT_KEY: "savewright-demo-key" });
  cpSync(join(ROOT, "samples"), copy.root, { recursive: true });
  return copy;
}

test("the sample Godot game loads its saves once they are edited, migrated or signed", () => {
  const { run, path } = samples();
  const play = (save) => output(tool("godot4"), ["--no-header", "-s", "play.gd", "--", `saves/${save}`], path("godot"));
  expect(() => play("slot_2.json")).toThrow();
  const commands = [
    ["patch", "godot/saves/slot_0.json", "before boss"],
    ["set", "godot/saves/slot_0.json", "/body/gold", "999"],
    ["migrate", "godot/saves/slot_1.json", "--to", "latest"],
    ["sign", "godot/saves/slot_2.json"],
  ];
  expect(commands.map((args) => run(...args).status)).toEqual([0, 0, 0, 0]);
  expect(["slot_0.json", "slot_1.v3.json", "slot_2.json"].map((save) => /with (.*)\.$/.exec(play(save))[1])).toEqual([
    "999 gold and 40 silver",
    "1250 gold and 0 silver",
    "9250 gold and 40 silver",
  ]);
});

test("the sample Unity-style game loads an edited Steel Soul save on Mono", () => {
  const { run, path } = samples();
  const [dotnet, mono] = [tool("dotnet"), tool("mono")];
  const [, version, sdks] = /^(10\.\S+) \[(.*)\]$/m.exec(output(dotnet, ["--list-sdks"]));
  cpSync(
    join(sdks, version, "Sdks/Microsoft.NET.Sdk/tools/net472/Newtonsoft.Json.dll"),
    path("unity/Newtonsoft.Json.dll"),
  );
  const libraries = ["mscorlib", "System", "System.Core"].map(
    (name) => `-r:${join(dirname(mono), "../lib/mono/4.5", name)}.dll`,
  );
  const compile = [
    join(sdks, version, "Roslyn/bincore/csc.dll"),
    "-out:Play.exe",
    "-r:Newtonsoft.Json.dll",
    ...libraries,
    "-recurse:*.cs",
  ];
  execFileSync(dotnet, compile, {
    cwd: path("unity"),
    env: { ...process.env, DOTNET_SYSTEM_GLOBALIZATION_INVARIANT: "1" },
  });
  expect(run("set", "unity/saves/slot_0.json", "/Player/Currency", "999").status).toBe(0);
  expect(output(mono, ["Play.exe", "saves/slot_0.json"], path("unity"))).toBe("Wren has 999 coins.");
});
