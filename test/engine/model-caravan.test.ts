import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { assumptionsAbout } from "../../src/core/save/loading";
import { REFERENCE } from "../support/corpus";
import { setUp, tokenAt, typedAt, typeInto } from "../support/model";
import { dice, randomEdit } from "../support/random-edits";
import { referee } from "../support/referees";
import { open } from "../support/saves";
import { scratch } from "../support/scratch";

async function learnBuild(build) {
  const campaign = readFileSync(join(REFERENCE, `games/caravan/saves/${build.toLowerCase()}.sav`));
  const result = await setUp("caravan", { "campaign.sav": campaign }, { args: ["--define", build] });
  return { ...result, campaign: await open(campaign, result.options) };
}

const builds = { GAME: await learnBuild("GAME"), ARCHIVE: await learnBuild("ARCHIVE") };
const { game, options, campaign } = builds.GAME;
const { file } = game.model;

function loads(contents, build = "GAME") {
  const folder = scratch();
  return referee("caravan", build, "load", ...contents.map((content, index) => folder.write(`${index}.sav`, content)));
}

const set = (pointer, typed) => typeInto(campaign, pointer, typed);

test("one save and the source give the root, the settings, the signed text and what has no model", () => {
  expect([file.root, file.settings, file.undecided, options.entry.model.hashed]).toEqual([
    "Campaign",
    {
      defaults: "ignore",
      naming: "camelCase",
      alsoRenames: "keysAndGivenNames",
      typeNames: "auto",
      escapes: "nonAscii",
    },
    undefined,
    { layout: "indented", blank: "empty" },
  ]);
  expect(file.unmodelled.map(({ at, kind, rule }) => [at, kind, rule]).sort()).toEqual([
    ["Campaign.Id", "initial", null],
    ["Weather.Forecast", "getter", null],
    ["Weather.Seed", "converter", null],
  ]);
});

test.each(["GAME", "ARCHIVE"])(
  "in the %s build, a random edit is accepted unless it is refused or unconfirmed",
  (build) => {
    const { game, campaign } = builds[build];
    const random = dice(Number(process.env.SEED ?? 3));
    const edits = [];
    let save = campaign;
    while (edits.length < 400) {
      if (edits.length % 10 === 0) save = campaign;
      const [pointer, typed] = randomEdit(game, save.root, random, { wildness: 0.25, spares: /^\/sig$/ });
      const { refusal, bytes, concerns, reopened } = typeInto(save, pointer, typed);
      const what = `${pointer} = ${typed}`;
      if (refusal?.message.startsWith("The game cannot read"))
        edits.push({ what, bytes: save.document.write(typedAt(save.root, pointer, typed)), expected: "unreadable" });
      else if (concerns?.length === 0) {
        edits.push({ what, bytes, expected: "ok" });
        save = reopened;
      }
    }
    const verdicts = loads(
      edits.map(({ bytes }) => bytes),
      build,
    );
    const wrong = edits.flatMap(({ what, expected }, index) =>
      verdicts[index].verdict === expected ? [] : [`${what}: ${verdicts[index].verdict}`],
    );
    expect(wrong).toEqual([]);
    expect(edits.filter(({ expected }) => expected === "ok").length).toBeGreaterThan(260);
  },
);

test("computed members follow an edit, and a setter's clamp is applied", () => {
  const [xp, health] = [set("/leader/xp", "2600"), set("/leader/health", "250")];
  expect([tokenAt(xp.bytes, "/leader/level"), tokenAt(xp.bytes, "/leader/label")]).toEqual(["11", '"Imra (11)"']);
  expect(health.notes.map(({ message }) => message)).toEqual([
    "250 is stored as 100, which is what the game makes of it.",
  ]);
  expect(loads([xp.bytes, health.bytes]).map(({ verdict }) => verdict)).toEqual(["ok", "ok"]);
  expect(set("/leader/level", "9").concerns).toMatchObject([{ path: "/leader/level", message: /computes/ }]);
});

test("only an edit that meets unmodelled code is unconfirmed", () => {
  const paths = (pointer, typed) => set(pointer, typed).concerns.map(({ path }) => path);
  expect(paths("/weather/winds/-", "1")).toEqual(["/weather/forecast"]);
  expect(paths("/weather/seed", '"1f"')).toEqual(["/weather/seed"]);
  expect(paths("/id", null)).toEqual(["/id"]);
  expect(paths("/weather/days", "8")).toEqual([]);
  expect(assumptionsAbout(campaign).map(({ path }) => path)).toEqual(["/weather/seed", "/weather/forecast"]);
});
