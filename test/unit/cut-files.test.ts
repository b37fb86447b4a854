import { expect, test } from "vitest";
import { godotManifest, godotSave } from "../support/corpus";
import { check } from "../support/saves";
import { words } from "../support/syntaxes";

// Records and ConfigFile can be cut at a boundary and still load, and compressed files end in a mark that nobody reads.
const whole = godotManifest.filter(
  ({ origin, verdict, format }) =>
    origin === "engine" && verdict === "ok" && !/config|lines|vars|encrypted/.test(format),
);

test.each(whole)("no scrap of a cut $file is taken for a save", async ({ file }) => {
  const bytes = godotSave(file);
  const lengths = [9, 17, 24, 32, 48, 70, bytes.length >> 1, bytes.length - 9].filter(
    (length) => length < bytes.length - 8,
  );
  const reports = await Promise.all(lengths.map((length) => check(bytes.subarray(0, length))));
  expect(lengths.filter((_, index) => reports[index].problems[0]?.severity !== "error")).toEqual([]);
});

test("a cut binary save whose length spells a quote is not taken for a JSON string", async () => {
  const bytes = Buffer.concat([words(0x2710, 28, 1250), words(2, 0x27, 2, 5)]);
  expect((await check(bytes)).problems[0].fault).toBe("cut");
});
