import { expect, test } from "vitest";
import { fuzz } from "../support/fuzz";

const [FIRST, RUNS] = [process.env.FUZZ_FROM ?? 1, process.env.FUZZ_RUNS ?? 4000].map(Number);

test.each([67125])("run %i, which once failed, passes", async (run) => {
  expect((await fuzz(run, 1)).failures).toEqual([]);
});

test("no mutated save crashes or hangs a parser, and whatever opens is saved unchanged", {
  timeout: 60_000 + 10 * RUNS,
}, async () => {
  const { opened, failures } = await fuzz(FIRST, RUNS);
  expect(failures.slice(0, 20).map(({ run, syntax, error }) => `${run}, ${syntax}: ${error.message}`)).toEqual([]);
  expect(opened).toBeGreaterThan(RUNS / 10);
  // In kilobytes: a length field that is believed would allocate far more.
  expect(process.resourceUsage().maxRSS).toBeLessThan(600_000);
});
