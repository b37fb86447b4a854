import type { Problem } from "../../../problem";
import type { Rules } from "../../../value/rules";
import type { Value } from "../../../value/value";
import { jsonStop, quirkIn } from "../../json/looks";
import { positionIn } from "../../position";
import { LONG_LOOK, startOf } from "../../start";
import type { Parsed, Syntax } from "../../syntax";
import { encodingProblems } from "../../text-scanner";
import { TextWriter } from "../../text-writer";
import { BEYOND_JSON } from "./names";
import { styleFor, TextNotation } from "./notation";
import { TextReader } from "./read";
import { textRules } from "./rules";
import { VariantScanner } from "./scan";

const RULES = { 3: textRules(3), 4: textRules(4) };

class TextDocument implements Parsed {
  readonly root: Value;
  readonly rules: Rules;
  readonly problems: Problem[];
  private readonly scanner: VariantScanner;
  private readonly notation: TextNotation;
  private readonly start: number;
  private readonly end: number;

  constructor(bytes: Buffer) {
    const scanner = new VariantScanner(bytes);
    this.start = scanner.skipSpace(0);
    this.end = scanner.check(this.start, 0, this.start);
    const { version, hasBase64 } = scanner;
    this.scanner = scanner;
    this.notation = TextNotation.of({ version, isStreamed: false, hasBase64 });
    this.root = new TextReader(scanner, this.notation).read(this.start, this.end);
    this.rules = RULES[version];
    this.problems = encodingProblems(bytes.subarray(0, this.end));
    const rest = scanner.skipSpace(this.end);
    if (bytes[rest] > 0) {
      const message = "There is more text after the value, which str_to_var ignores. It is kept but not shown.";
      this.problems.push({ severity: "warning", message, ...positionIn(bytes, rest) });
    }
  }

  write(root: Value): Buffer {
    const { bytes } = this.scanner;
    const writer = new TextWriter(styleFor(bytes));
    writer.output.copy(bytes, 0, this.start);
    writer.write(root, this.notation);
    writer.output.copy(bytes, this.end);
    return writer.output.finish();
  }

  suspects(): number[] {
    return this.scanner.allSuspects();
  }
}

const KEY = /(&?"([^"\\]|\\.)*"|-?\d+|true|false|null): /.source;
const FIRST_KEY = new RegExp(`^(\\[ ?)*\\{\\r?\\n${KEY}`);
const LATER_KEY = new RegExp(`[,{]\\r?\\n${KEY}`);

/** Two keys, each at the start of a line. A JSON writer that does not indent breaks its lists too. */
function hasEngineLayout(start: string): boolean {
  const [first] = FIRST_KEY.exec(start) ?? [];
  return first !== undefined && LATER_KEY.test(start.slice(first.length)) && !/: \[\r?\n/.test(start);
}

function resembles(bytes: Buffer): boolean {
  const start = startOf(bytes, LONG_LOOK).trimStart();
  if (BEYOND_JSON.test(start) || hasEngineLayout(start)) return true;
  if (!/^[[{]/.test(start)) return false;
  if (FIRST_KEY.test(start) && quirkIn(bytes, "bareName") !== undefined) return true;
  const stop = jsonStop(bytes) ?? quirkIn(bytes, "bareName");
  if (stop === undefined) return false;
  // JSON stops at such a value, or at its bracket if it took the name for a key.
  const before = /\w*$/.exec(bytes.toString("latin1", Math.max(0, stop - 32), stop)) as RegExpExecArray;
  return BEYOND_JSON.test(before[0] + startOf(bytes.subarray(stop), 32));
}

/** `var_to_str(value)`, and Godot 3's `var2str`. */
export const godotText: Syntax = {
  title: "Godot var_to_str",
  reader: "Godot",
  marks: { utf8: true, utf16: false },
  resembles,
  parse: (bytes) => new TextDocument(bytes),
};
