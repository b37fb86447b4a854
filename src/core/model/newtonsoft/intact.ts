import {
  BACKSLASH,
  CLOSE_BRACE,
  CLOSE_BRACKET,
  COLON,
  COMMA,
  isDigit,
  MINUS,
  OPEN_BRACE,
  OPEN_BRACKET,
  POINT,
  QUOTE,
  spells,
  ZERO,
} from "../../syntax/json/lexer";
import { hasEscape } from "../../syntax/json/strings";
import { layoutIn } from "../../syntax/layout";
import { RepeatFinder } from "../../syntax/repeats";
import { newtonsoftJson } from "../../syntax/unity/newtonsoft";
import { type Container, isContainer, isRun } from "../../value/value";
import { isIntegerName } from "../library";
import { type ClassShape, canBeNull, type ListShape, type MapShape, type Member, type Shape } from "../shape";
import {
  after,
  boolEnd,
  type Check,
  enumCheck,
  integerCheck,
  NO,
  quoted,
  skipSpace,
  stringEnd,
  wholeEnd,
} from "./byte-checks";
import { isSpelledSingle, parseDouble, spellReal } from "./floats";
import { defaultOf, heldFrom, isClassOrCollection, isValue, startsBlank } from "./held";
import { isAlwaysTyped } from "./metadata";
import { isNearly } from "./order";
import type { Run } from "./run";

const never: Check = () => NO;
const [DOLLAR, SLASH, LETTER_T, LETTER_N] = [0x24, 0x2f, 0x54, 0x6e];
/** A class this large is not checked whole, since one failure inside would waste the work. */
const LARGE = 1 << 14;
const MAX_EXACT_DIGITS = 15;

const isPlain = (shape: ListShape | MapShape): boolean =>
  !shape.hasId && !shape.sorted && !shape.reversed && !isAlwaysTyped(shape.item, shape.itemTypeNames);

/**
 * Tells from its bytes alone that stored JSON is just what the game would write again, apart from spacing and escapes.
 * It builds nothing, and says no to whatever it is unsure of, which then goes the long way through the loader.
 */
export class Intact {
  private readonly checks = new Map<Shape, Check>();
  private readonly repeats = new RepeatFinder();

  constructor(private readonly run: Run) {}

  holds(shape: Shape, { origin }: Container): boolean {
    if (!origin || this.run.throughJObject || (shape.kind === "class" && origin.end - origin.start > LARGE))
      return false;
    return this.checkFor(shape)(origin.bytes, origin.start) === origin.end;
  }

  /** The positions of the items that an edit has put in a plain list, if all its other items are intact. */
  editedItems(shape: ListShape, { entries }: Container): number[] | undefined {
    const layout = layoutIn(newtonsoftJson, entries.stored);
    if (!layout || this.run.throughJObject || shape.unique || shape.rectangular || !isPlain(shape)) return undefined;
    const [item, { bytes }] = [this.orNull(shape.item), layout];
    const edited: number[] = [];
    let index = 0;
    for (const piece of entries.pieces) {
      if (!isRun(piece)) {
        edited.push(index++);
        continue;
      }
      const end = layout.entryEnd(piece.to - 1);
      for (let at = item(bytes, layout.entryStart(piece.from)); at !== end; at = item(bytes, at)) {
        at = at === NO ? NO : after(bytes, at, COMMA);
        if (at === NO) return undefined;
      }
      index += piece.to - piece.from;
    }
    return edited;
  }

  token({ origin }: Container): boolean {
    return !!origin && this.anyToken(origin.bytes, origin.start) === origin.end;
  }

  private checkFor(shape: Shape): Check {
    let check = this.checks.get(shape);
    if (check) return check;
    // A class that holds itself finds this stand-in.
    this.checks.set(shape, (bytes, at) => (check as Check)(bytes, at));
    check = this.compile(shape);
    this.checks.set(shape, check);
    return check;
  }

  private orNull(shape: Shape): Check {
    const check = this.checkFor(shape);
    return canBeNull(shape) ? (bytes, at) => (spells(bytes, at, "null") ? at + 4 : check(bytes, at)) : check;
  }

  private compile(shape: Shape): Check {
    switch (shape.kind) {
      case "nullable":
        return this.checkFor(shape.inner);
      case "enum":
        return shape.byName ? enumCheck(shape) : integerCheck(shape.underlying);
      case "class":
        return this.classCheck(shape);
      case "list":
      case "map":
        return this.collectionCheck(shape);
      case "token":
        return shape.name === "JObject"
          ? (bytes, at) => (bytes[at] === OPEN_BRACE ? this.anyToken(bytes, at) : NO)
          : never;
      case "scalar":
        if (isIntegerName(shape.name)) return integerCheck(shape.name);
        if (shape.name === "float" || shape.name === "double")
          return (bytes, at) => this.real(bytes, at, shape.name === "float");
        return shape.name === "string" ? stringEnd : shape.name === "bool" ? boolEnd : never;
      default:
        return never;
    }
  }

  private collectionCheck(shape: ListShape | MapShape): Check {
    if (!isPlain(shape)) return never;
    const item = this.orNull(shape.item);
    if (shape.kind === "list") {
      const isComparable = shape.item.kind === "enum" || shape.item.name === "string" || isIntegerName(shape.item.name);
      if (shape.rectangular || shape.length || (shape.unique && !isComparable)) return never;
      return (bytes, at) => this.sequence(bytes, at, shape.unique ? item : undefined, shape.unique ? undefined : item);
    }
    const { name } = shape.key;
    if (shape.rename || (name !== "string" && !isIntegerName(name))) return never;
    const key = isIntegerName(name) ? quoted(integerCheck(name)) : stringEnd;
    return (bytes, at) => this.sequence(bytes, at, key, item);
  }

  /** A list of `item`, a set of `unique`, or with both an object. */
  private sequence(bytes: Buffer, start: number, unique: Check | undefined, item: Check | undefined): number {
    const closer = unique && item ? CLOSE_BRACE : CLOSE_BRACKET;
    if (bytes[start] !== (unique && item ? OPEN_BRACE : OPEN_BRACKET)) return NO;
    let at = skipSpace(bytes, start + 1);
    if (bytes[at] === closer) return at + 1;
    const keys = this.repeats.open();
    for (;;) {
      if (unique) {
        const from = at;
        at = bytes[at + 1] === DOLLAR ? NO : unique(bytes, at);
        if (at === NO || hasEscape(bytes, from, at)) break;
        this.repeats.add(bytes, from, at);
        if (item) at = after(bytes, at, COLON);
      }
      if (item && at !== NO) at = item(bytes, at);
      if (at === NO) break;
      at = skipSpace(bytes, at);
      if (bytes[at] === closer) return this.repeats.close(keys) ? NO : at + 1;
      at = after(bytes, at, COMMA);
      if (at === NO) break;
    }
    this.repeats.close(keys);
    return NO;
  }

  private classCheck(shape: ClassShape): Check {
    const hasCode = shape.members.some(
      (each) => each.get || each.set || each.when || each.valueGap || each.conditionGap,
    );
    if (hasCode || shape.hasId || shape.gaps.length || shape.entry.kind === "abstract") return never;
    const steps = shape.members.map((member) => ({
      member,
      key: Buffer.from(JSON.stringify(member.name)).toString("latin1"),
      check: this.memberCheck(member),
      staysAway: this.staysAway(member),
      isWatched: isClassOrCollection(member),
    }));
    const { absences } = this.run;
    return (bytes, start) => {
      if (bytes[start] !== OPEN_BRACE) return NO;
      let at = skipSpace(bytes, start + 1);
      for (const { member, key, check, staysAway, isWatched } of steps) {
        const valueStart = spells(bytes, at, key) ? after(bytes, at + key.length, COLON) : NO;
        if (isWatched && (valueStart === NO || bytes[valueStart] === LETTER_N) && !absences.has(member)) return NO;
        if (valueStart === NO) {
          if (staysAway) continue;
          return NO;
        }
        at = check(bytes, valueStart);
        if (at === NO) return NO;
        at = skipSpace(bytes, at);
        if (bytes[at] === COMMA) {
          at = skipSpace(bytes, at + 1);
          if (bytes[at] !== QUOTE) return NO;
        }
      }
      return bytes[at] === CLOSE_BRACE ? at + 1 : NO;
    };
  }

  private memberCheck(member: Member): Check {
    const { shape, entry } = member;
    if (!member.writable && !entry.parameter) return never;
    if (entry.access === "writeOnly" || !startsBlank(member) || isAlwaysTyped(shape, member.typeNames)) return never;
    const check = member.ignoresNull || entry.required ? this.checkFor(shape) : this.orNull(shape);
    if (!member.ignoresDefault) return check;
    const unwritten = defaultOf(member, this.run);
    if (!isValue(unwritten) || isContainer(unwritten) || unwritten.kind === "opaque") return never;
    if (unwritten.kind === "text") return never;
    if (unwritten.kind === "float") {
      return (bytes, at) => {
        const end = check(bytes, at);
        const number = Number(bytes.toString("latin1", at, end));
        return isNearly(number, unwritten.value) || Math.fround(number) === unwritten.value ? NO : end;
      };
    }
    const text =
      unwritten.kind === "null" ? "null" : unwritten.kind === "bool" ? String(unwritten.value) : unwritten.text;
    return (bytes, at) => {
      const end = check(bytes, at);
      return end - at === text.length && spells(bytes, at, text) ? NO : end;
    };
  }

  /** Whether the member, if the file lacks it, is also missing from what the game writes. */
  private staysAway(member: Member): boolean {
    if (member.entry.required || member.entry.defaultValue !== undefined) return false;
    if (member.ignoresDefault) return member.initial === undefined;
    return member.ignoresNull && heldFrom(member.shape, member.initial, this.run).kind === "null";
  }

  private readonly anyToken: Check = (bytes, at) => {
    const first = bytes[at];
    if (first === OPEN_BRACE) return this.sequence(bytes, at, stringEnd, this.anyToken);
    if (first === OPEN_BRACKET) return this.sequence(bytes, at, undefined, this.anyToken);
    if (first === QUOTE) {
      const end = stringEnd(bytes, at);
      const mayBeDate =
        bytes[at + 1] === SLASH || bytes[at + 1] === BACKSLASH || (end - at > 20 && bytes[at + 11] === LETTER_T);
      return mayBeDate ? NO : end;
    }
    if (first !== MINUS && !isDigit(first)) return spells(bytes, at, "null") ? at + 4 : boolEnd(bytes, at);
    const end = wholeEnd(bytes, at);
    if (bytes[end] !== POINT) return end;
    return this.run.model.settings.tokenFloats === "double" ? this.real(bytes, at, false) : NO;
  };

  private real(bytes: Buffer, start: number, isSingle: boolean): number {
    const point = wholeEnd(bytes, start, true);
    if (point === NO) return NO;
    let [at, whole, count] = [bytes[start] === MINUS ? start + 1 : start, 0, 0];
    for (; isDigit(bytes[at]) || at === point; at++) {
      if (at === point && bytes[at] !== POINT) break;
      if (at === point) continue;
      whole = whole * 10 + bytes[at] - ZERO;
      if (whole) count++;
    }
    const { runtime } = this.run;
    const decimals = at - point - 1;
    if ((bytes[at] | 0x20) === 0x65) for (at += 2; isDigit(bytes[at]);) at++;
    else if (decimals < 1 || (decimals > 1 && bytes[at - 1] === ZERO)) return NO;
    else if (whole === 0) return bytes[start] === MINUS ? NO : at;
    else if (isSingle) {
      if (isSpelledSingle(whole, count, decimals, runtime)) return at;
    } else if (runtime === "dotnet" && count <= MAX_EXACT_DIGITS && count - decimals > -4) return at;
    const text = bytes.toString("latin1", start, at);
    const double = parseDouble(text, runtime) ?? NaN;
    const value = isSingle ? Math.fround(double) : double;
    return Number.isFinite(value) && spellReal(value, isSingle, runtime) === text ? at : NO;
  }
}
