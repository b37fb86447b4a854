import type { Place } from "../../readable/place";
import { preview } from "../../readable/to-json";
import { nearest } from "../../suggest";
import {
  boolValue,
  type FloatValue,
  floatValue,
  type IntValue,
  intValue,
  isContainer,
  isNumber,
  nullValue,
  textValue,
  type Value,
} from "../../value/value";
import { INTEGERS, type IntegerName, isIntegerName } from "../library";
import { integer } from "../rules/operand";
import type { EnumShape, Runtime, ScalarShape } from "../shape";
import {
  dateLike,
  inLocalZone,
  inUtc,
  invariantDate,
  isImpossibleDate,
  localOffset,
  type Moment,
  parseDate,
  parseTimeSpan,
  spellDate,
  spellTimeSpan,
} from "./dates";
import { spellDecimal } from "./decimal";
import { enumName, parseEnum } from "./enums";
import { parseDouble, spellReal } from "./floats";
import type { Run } from "./run";

export const NULL_VALUE = nullValue();

/** Newtonsoft writes a char with its default escapes, whatever the setting, so chars have to be told from strings. */
export const CHARS = new WeakSet<Value>();

function charValue(text: string): Value {
  const value = textValue(text);
  CHARS.add(value);
  return value;
}

/** A number's text as the file has it. */
export function numberText(value: IntValue | FloatValue): string {
  const { origin } = value;
  if (origin) return origin.bytes.toString("latin1", origin.start, origin.end);
  return value.kind === "float" && /^-?[in]/.test(value.text) ? String(value.value) : value.text;
}

export function realValue(value: number, isSingle: boolean, runtime: Runtime): Value {
  const held = isSingle ? Math.fround(value) : value;
  return Number.isFinite(held) ? floatValue(held, spellReal(held, isSingle, runtime)) : textValue(String(held));
}

export function enumValue(shape: EnumShape, value: bigint): Value {
  const name = shape.byName ? enumName(shape, value, "written") : undefined;
  return name === undefined ? intValue(String(value)) : textValue(name);
}

/** `stored` itself if it is spelled like `written`, so that it is copied and known to be unchanged. */
export function preferStored(stored: Value, written: Value): Value {
  if (stored.kind !== written.kind) return written;
  if (isNumber(stored)) return numberText(stored) === (written as IntValue).text ? stored : written;
  if (stored.kind === "text") return stored.text === (written as typeof stored).text ? stored : written;
  return stored.kind === "bool" && stored.value !== (written as typeof stored).value ? written : stored;
}

/** What the game writes back for a token in a member of this type. Null if it reads the token as null. */
export function readScalar(shape: ScalarShape | EnumShape, value: Value, run: Run, place: Place): Value {
  if (value.kind === "null") return value;
  if (shape.name === "string" && value.kind === "text" && !run.throughJObject) return value;
  if (value.kind === "text" && value.text === "" && shape.name !== "string" && shape.name !== "byte[]")
    return NULL_VALUE;
  const isMisplaced = isContainer(value) && !(shape.name === "byte[]" && value.kind === "list");
  const read = isMisplaced
    ? undefined
    : shape.kind === "enum"
      ? readEnum(shape, value)
      : convert(shape, value, run, place);
  if (read?.kind === "int" && shape.kind === "enum" && shape.byName)
    run.doubt(place, `${shape.name} has no name for this number, and some converters take only names.`);
  if (read?.kind === "text" && shape.name === "char" && run.model.settings.escapes !== "default")
    return charValue(read.text);
  if (read) return preferStored(value, read);
  return run.fail(place, `${preview(value, 40)} does not fit the C# type ${shape.name}`, remedyFor(shape, value));
}

const EXAMPLES: Partial<Record<string, string>> = {
  bool: "true or false",
  char: "a string of one character",
  string: "a string",
  DateTime: 'a date such as "2026-06-04T14:30:00Z"',
  DateTimeOffset: 'a date such as "2026-06-04T14:30:00+02:00"',
  TimeSpan: 'a duration such as "1.02:03:04"',
  Guid: "32 hexadecimal digits",
  "byte[]": "Base64",
};

function remedyFor(shape: ScalarShape | EnumShape, value: Value): string {
  if (shape.kind === "enum") {
    const names = shape.values.map(({ written }) => written);
    const slip = value.kind === "text" ? nearest(value.text, names) : undefined;
    return slip ? `Did you mean ${slip}?` : `Use ${names.slice(0, 12).join(", ")}${names.length > 12 ? ", …" : ""}`;
  }
  if (!isIntegerName(shape.name)) return `Use ${EXAMPLES[shape.name] ?? "a number within its range"}`;
  const { min, max } = INTEGERS[shape.name];
  return `Use a whole number from ${min} to ${max}, without a point or exponent`;
}

function readEnum(shape: EnumShape, value: Value): Value | undefined {
  const number =
    value.kind === "text" ? parseEnum(shape, value.text) : value.kind === "int" ? BigInt(value.text) : undefined;
  if (number === undefined || number < INTEGERS.long.min || number > INTEGERS.ulong.max) return undefined;
  const { min, max } = INTEGERS[shape.underlying];
  if (value.kind === "text" && (number < min || number > max)) return undefined;
  // Enum.ToObject cuts a number down to the enum's size.
  return enumValue(shape, integer(number, shape.underlying).value);
}

function convert({ name }: ScalarShape, value: Value, run: Run, place: Place): Value | undefined {
  if (isIntegerName(name)) return readInteger(name, value, run.runtime);
  const text = value.kind === "text" ? value.text : undefined;
  switch (name) {
    case "float":
    case "double": {
      const number = readDouble(value, run.runtime);
      return number === undefined ? undefined : realValue(number, name === "float", run.runtime);
    }
    case "decimal":
      return readDecimal(value);
    case "bool":
      if (isNumber(value)) return boolValue(Number(value.text) !== 0);
      if (value.kind === "bool") return value;
      return /^\s*(true|false)\s*$/i.test(text ?? "") ? boolValue(/true/i.test(text ?? "")) : undefined;
    case "string": {
      if (text === undefined) return textValue(isNumber(value) ? numberText(value) : preview(value));
      const moment = dateLike(text);
      return moment ? textValue(invariantDate(zoned(moment, run, place))) : value;
    }
    case "char":
      if (value.kind === "int" && Number(value.text) >>> 0 < 0xd800)
        return textValue(String.fromCharCode(Number(value.text)));
      return text?.length === 1 ? value : undefined;
    case "DateTime":
    case "DateTimeOffset":
      return text === undefined ? undefined : readDate(text, name === "DateTimeOffset", run, place);
    case "TimeSpan": {
      const ticks = parseTimeSpan(text ?? "");
      return ticks === undefined ? undefined : textValue(spellTimeSpan(ticks));
    }
    case "Guid":
      return readGuid(text ?? "");
    default:
      return readBytes(value);
  }
}

function readInteger(name: IntegerName, value: Value, runtime: Runtime): Value | undefined {
  let number: bigint | undefined;
  if (value.kind === "int") number = BigInt(value.text);
  else if (value.kind === "text") number = /^\s*[+-]?\d+\s*$/.test(value.text) ? BigInt(value.text.trim()) : undefined;
  // Only an int has a reader of its own. The others are converted from whatever the token is.
  else if (name === "int") return undefined;
  else if (value.kind === "bool") number = BigInt(value.value);
  else {
    const real = readDouble(value, runtime) ?? NaN;
    if (Number.isFinite(real)) number = BigInt(roundHalfToEven(real));
  }
  const { min, max } = INTEGERS[name];
  return number === undefined || number < min || number > max ? undefined : intValue(String(number));
}

export function roundHalfToEven(value: number): number {
  return Math.abs(value % 1) === 0.5 ? 2 * Math.round(value / 2) : Math.round(value);
}

const NON_FINITE = /^(NaN|-?Infinity)$/;
const QUOTED_NUMBER = /^[+-]?(\d[\d,]*\.?\d*|\.\d+)(e[+-]?\d+)?$/i;

/** The digits of a number, bare or in a string. Hexadecimal and octal have become decimal. */
function digitsIn(value: Value): string | undefined {
  if (isNumber(value)) return value.kind === "int" ? value.text : numberText(value);
  const text = value.kind === "text" ? value.text.trim() : "";
  return QUOTED_NUMBER.test(text) || NON_FINITE.test(text) ? text.replaceAll(",", "") : undefined;
}

export function readDouble(value: Value, runtime: Runtime): number | undefined {
  const text = digitsIn(value);
  if (text === undefined || /^-?(nan|inf)$/.test(text)) return undefined;
  return NON_FINITE.test(text) ? Number(text) : parseDouble(text, runtime);
}

export function readDecimal(value: Value): Value | undefined {
  const text = spellDecimal(digitsIn(value) ?? "");
  return text === undefined ? undefined : floatValue(Number(text), text);
}

/** A DateTime has no offset of its own, so one that is read is converted to the zone of the machine. */
export function zoned(moment: Moment, run: Run, place: Place): Moment {
  if (run.model.settings.dateZone === "utc") return inUtc(moment);
  if (typeof moment.offset !== "number") return moment;
  run.doubt(place, "The game converts a date with an offset to the time zone of the machine that it runs on.");
  return run.keepsOffsets ? moment : inLocalZone(moment);
}

function readDate(text: string, hasOffset: boolean, run: Run, place: Place): Value | undefined {
  const moment = parseDate(text);
  if (!moment) {
    if (isImpossibleDate(text)) return undefined;
    run.doubt(place, "The game may fail to read a date in this form, or write it another way. Use ISO 8601.");
    return textValue(text);
  }
  if (!hasOffset) return textValue(spellDate(zoned(moment, run, place)));
  if (moment.offset === undefined)
    run.doubt(place, "The game gives this date the offset of the machine that it runs on.");
  const offset = moment.offset === "Z" ? 0 : (moment.offset ?? localOffset(moment));
  return Math.abs(offset) > 14 * 60 ? undefined : textValue(spellDate({ ...moment, offset }));
}

function readGuid(text: string): Value | undefined {
  const bare = text.trim().replace(/^\{(.{36})\}$|^\((.{36})\)$/, "$1$2");
  const match = /^([\da-f]{8})(-?)([\da-f]{4})\2([\da-f]{4})\2([\da-f]{4})\2([\da-f]{12})$/i.exec(bare);
  return match ? textValue([match[1], ...match.slice(3)].join("-").toLowerCase()) : undefined;
}

function readBytes(value: Value): Value | undefined {
  if (value.kind === "list") {
    const items = [...value.entries].map((entry) => (entry.value.kind === "int" ? Number(entry.value.text) : -1));
    return items.every((item) => item >= 0 && item < 256)
      ? textValue(Buffer.from(items).toString("base64"))
      : undefined;
  }
  const text = value.kind === "text" ? value.text.replace(/[ \t\r\n]/g, "") : "?";
  const isBase64 = text.length % 4 === 0 && !/[^A-Za-z\d+/]/.test(text.replace(/==?$/, ""));
  return isBase64 ? textValue(Buffer.from(text, "base64").toString("base64")) : undefined;
}

/** A dictionary key as the game holds it, before any naming strategy. */
export function readKey(shape: ScalarShape | EnumShape, text: string, run: Run, place: Place): string {
  if (shape.name === "string") return text;
  const value = readScalar(shape, textValue(text), run, place);
  if (value.kind === "null")
    return run.fail(place, `a key of the type ${shape.name} is empty`, remedyFor(shape, value));
  if (value.kind === "bool") return value.value ? "True" : "False";
  const spelled = (value as IntValue).text;
  if (shape.kind === "enum") return enumName(shape, parseEnum(shape, spelled) as bigint, "key") ?? spelled;
  return value.kind === "float" && (shape.name !== "decimal" || !text.includes("."))
    ? spelled.replace(/\.0$/, "")
    : spelled;
}
