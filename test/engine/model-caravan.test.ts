import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { reload } from "../../src/core/model/reload";
import { REFERENCE } from "../support/corpus";
import { learned, parse, signedEdit, sourcesOf, tokenAt, typedAt } from "../support/model";
import { dice, randomEdit } from "../support/random-edits";
import { referee } from "../support/referees";
import { scratch } from "../support/scratch";

async function learnBuild(build) {
  const campaign = readFileSync(join(REFERENCE, `games/caravan/saves/${build.toLowerCase()}.sav`));
  const result = await learned(sourcesOf("caravan"), [campaign], { checksumAt: ["sig"], symbols: [build] });
  return { ...result, campaign, game: { model: result.model, runtime: "mono" } };
}

const builds = { GAME: await learnBuild("GAME"), ARCHIVE: await learnBuild("ARCHIVE") };
const { file, game, hashed, outcomes, campaign } = builds.GAME;

function loads(contents, build = "GAME") {
  const folder = scratch();
  return referee("caravan", build, "load", ...contents.map((content, index) => folder.write(`${index}.sav`, content)));
}

function set(pointer, typed) {
  const parsed = parse(campaign);
  return signedEdit(game, hashed, parsed, typedAt(parsed.root, pointer, typed));
}

test("one save and the source give the root, the settings, the signed text and what has no model", () => {
  expect(outcomes).toEqual([{ verifiesOn: "mono" }]);
  expect([file.root, file.settings, file.undecided, hashed]).toEqual([
    "Campaign",
    {
      defaults: "ignore",
      naming: "camelCase",
      alsoRenames: "keysAndGivenNames",
      typeNames: "auto",
      escapes: "nonAscii",
    },
    undefined,
    { layout: "indented", blank: { at: ["sig"], as: "empty" } },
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
    const { game, hashed, campaign, outcomes } = builds[build];
    expect(outcomes).toEqual([{ verifiesOn: "mono" }]);
    const random = dice(Number(process.env.SEED ?? 3));
    const edits = [];
    let parsed = parse(campaign);
    while (edits.length < 400) {
      if (edits.length % 10 === 0) parsed = parse(campaign);
      const [pointer, typed] = randomEdit(game, parsed.root, random, { wildness: 0.25, spares: /^\/sig$/ });
      const after = typedAt(parsed.root, pointer, typed);
      const { reloaded, bytes, unconfirmed } = signedEdit(game, hashed, parsed, after);
      const what = `${pointer} = ${typed}`;
      if (!reloaded.readable) edits.push({ what, bytes: parsed.write(after), expected: "unreadable", text: "" });
      else if (bytes && unconfirmed.length === 0) {
        edits.push({ what, bytes, expected: "ok", text: reloaded.text(hashed).toString() });
        parsed = parse(bytes);
      }
    }
    const verdicts = loads(
      edits.map(({ bytes }) => bytes),
      build,
    );
    const isWrong = (index) => verdicts[index].verdict !== edits[index].expected;
    const wrong = edits.flatMap(({ what, text }, index) => {
      // One wrong edit spoils those that build on it.
      if (!isWrong(index) || Array.from({ length: index % 10 }, (_, back) => index - back - 1).some(isWrong)) return [];
      const { verdict, hashed: theirs = "", reason } = verdicts[index];
      const from = text.split("").findIndex((unit, at) => unit !== theirs[at]);
      const near = (each) => each.slice(Math.max(0, from - 30), from + 50);
      return [`${what}: ${verdict}, ${reason ?? `${near(text)} against ${near(theirs)}`}`];
    });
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
  expect(set("/leader/level", "9").refusals).toMatchObject([{ path: "/leader/level", message: /computes/ }]);
});

test("only an edit that meets unmodelled code is unconfirmed", () => {
  const paths = (pointer, typed) => set(pointer, typed).unconfirmed.map(({ path }) => path);
  expect(paths("/weather/winds/-", "1")).toEqual(["/weather/forecast"]);
  expect(paths("/weather/seed", '"1f"')).toEqual(["/weather/seed"]);
  expect(paths("/id", null)).toEqual(["/id"]);
  expect(paths("/weather/days", "8")).toEqual([]);
  expect(reload(game, parse(campaign).root).assumptions.map(({ path }) => path)).toEqual([
    "/weather/seed",
    "/weather/forecast",
  ]);
});
