import { expect, test } from "vitest";
import { BY_TYPE } from "../../src/core/layers";
import { evaluate } from "../../src/core/model/rules/evaluate";
import { decided, integer, real, undecided } from "../../src/core/model/rules/operand";
import { parseExpression } from "../../src/core/model/rules/parse";
import { parseTypeName } from "../../src/core/model/type-name";
import { attempt } from "../../src/core/problem";
import { SYNTAXES } from "../../src/core/syntax";
import { fuzz, seeds } from "../support/fuzz";
import { dice } from "../support/random-edits";
import { openIn } from "../support/syntaxes";

const [FIRST, RUNS] = [process.env.FUZZ_FROM ?? 1, process.env.FUZZ_RUNS ?? 4000].map(Number);

test("every syntax and every layer has a seed", async () => {
  const formats = (await seeds()).flat().map(({ format }) => format);
  const used = new Set(formats.flatMap(({ syntax, layers = [] }) => [syntax, ...layers.map(({ type }) => type)]));
  expect([...Object.keys(SYNTAXES), ...Object.keys(BY_TYPE)].filter((name) => !used.has(name))).toEqual([]);
});

test("a file of lines that starts with a zero byte is saved unchanged", async () => {
  const { document } = await openIn("godot-json-lines", '\0"alive\0');
  expect(String(document.write(document.root))).toBe('\0"alive\0');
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

test(
  "no run of C# tokens crashes the readers of rules and type names",
  () => {
    const tokens =
      `( ) < > [ ] , . ?. ? : ?? => ! ~ - + * / % & | ^ << >> == && "s" @" ' 1 0 0x 1e999f 2m 99999999999999999999
    null true x int long float Math Mathf Abs Clamp Round Count Sum Any HasValue Length List Dictionary`.split(/\s+/);
    const operands = [
      null,
      "s",
      integer(3n),
      real(0.5, "float"),
      { kind: "object", count: 1, items: () => [integer(1n)], member: undecided },
    ];
    for (let run = FIRST; run < FIRST + 5 * RUNS; run++) {
      const { below, pick } = dice(Math.imul(run, 0x9e3779b1));
      const text = Array.from({ length: 1 + below(8) }, () => pick(tokens)).join(pick(["", " "]));
      const read = () => {
        attempt(() => parseTypeName(text));
        const expression = parseExpression(text);
        if (expression) decided(() => evaluate(expression, () => pick(operands)));
      };
      expect(read, text).not.toThrow();
    }
  },
  60_000 + RUNS,
);
