import { SaveError } from "../../../problem";
import { pointerOf } from "../../../readable/place";
import { countBelow } from "../../../sorted";
import { positionOf } from "../../../value/keys";
import { DICTIONARY } from "../../../value/type";
import {
  type Container,
  type Entries,
  type Entry,
  isRun,
  type Piece,
  textValue,
  type Value,
} from "../../../value/value";
import { NEWLINE } from "../../json/lexer";
import { TextWriter } from "../../text-writer";
import { SEMICOLON } from "../text/lexer";
import { styleFor, type TextNotation } from "../text/notation";
import type { SectionDialect } from "./dialect";
import { entryOf, type Item, itemsOf, nameOf, withRemoved } from "./items";
import type { Block, Lines } from "./scan";
import { FIELD_SIGN, Section, type Sections } from "./tree";

const UNQUOTED_KEY = /^[!#-:<>-Z\\^-~]+$/;

function checkShape(value: Value, path: string[]): Container {
  if (value.kind === "dict" && value.type === DICTIONARY) return value;
  throw new SaveError(
    "this file holds only sections of keys and values",
    'Give it the form {"section": {"key": value}}',
    { path: pointerOf(path) },
  );
}

/** The part of a section that goes under one of its headers. */
interface Part {
  block: Block;
  writeKeys(): void;
}

/** Writes sections line by line. Stored lines are copied with their comments, and stay where they were. */
export class SectionWriter {
  private readonly writer: TextWriter;
  /** Where the last copy ended, or -1 after new text. */
  private copiedTo = 0;
  private isEmpty = true;
  private isAtLineStart = true;
  /** The later blocks of sections that the file has more than once, each with what writes its keys. */
  private readonly deferred = new Map<number, Part>();
  /** Where those start, in order. */
  private readonly deferredStarts: number[] = [];

  constructor(
    private readonly bytes: Buffer,
    private readonly sections: Sections,
    private readonly dialect: SectionDialect,
    private readonly notation: TextNotation,
  ) {
    this.writer = new TextWriter(styleFor(bytes));
  }

  /** `tail` is where the text after the last assignment starts. */
  write(root: Value, tail: number): Buffer {
    const { entries } = checkShape(root, []);
    const { list } = this.sections;
    const pieces =
      entries.stored === this.sections ? entries.pieces : [...entries].map(({ key, value }): Piece => ({ key, value }));
    const keepsFirst = pieces.some((piece) => (isRun(piece) ? piece.from : piece.slot) === 0);
    if (!keepsFirst && list.length) this.keepComments(list[0].blocks[0]);
    this.isEmpty = true;
    for (const piece of pieces) {
      if (isRun(piece)) {
        for (const section of list.slice(piece.from, piece.to)) this.untouched(section);
        continue;
      }
      const name = nameOf(piece);
      const stored = piece.slot !== undefined && list[piece.slot].name === name ? list[piece.slot] : undefined;
      this.section(name, checkShape(piece.value, [name]), stored, entries);
    }
    this.writeDeferred(Infinity);
    this.copy(tail, this.bytes.length);
    return this.writer.output.finish();
  }

  private writeDeferred(before: number): void {
    for (const start of this.deferredStarts.splice(0, countBelow(this.deferredStarts, before))) {
      const { block, writeKeys } = this.deferred.get(start) as Part;
      this.splice(block, []);
      writeKeys();
    }
  }

  private untouched(section: Section): void {
    const [block, later] = section.blocks;
    if (later || !block.header) {
      this.section(section.name, section.container, section);
      return;
    }
    this.writeDeferred(block.start);
    this.copy(block.lead, (block.assignments.at(-1) ?? block).end);
  }

  /** `stored` is the section that stood under this name, though its keys may now come from another. */
  private section(name: string, { entries }: Container, stored: Section | undefined, siblings?: Entries): void {
    this.writeDeferred(stored?.blocks[0].start ?? Infinity);
    // With no header of its own, its keys would fall into the section before it.
    if (name === "" && !(this.isEmpty && entries.length)) {
      const reason = "the section without a name has no header, so it must come first and have a key";
      throw new SaveError(reason, "Move it to the top, name it or remove it", { path: "/" });
    }
    const source =
      entries.stored instanceof Section && entries.stored.bytes === this.bytes ? entries.stored : undefined;
    const all = source
      ? itemsOf(entries.pieces, source)
      : [...entries].map(({ key, value }): Item => ({ entry: { key, value } }));
    const isField = ({ entry, slot = Infinity }: Item): boolean =>
      this.dialect.hasFields && (entry ? nameOf(entry).startsWith(FIELD_SIGN) : slot < (source as Section).fieldCount);
    const [fields, keys] = [all.filter(isField), all.filter((item) => !isField(item))];
    const hasSameFields =
      fields.length === stored?.fieldCount && fields.every(({ old }, slot) => old === stored.assignments[slot]);
    if (stored && hasSameFields) this.splice(stored.blocks[0], fields);
    else {
      const spelled = fields.map(({ entry, slot }) => entry ?? entryOf(source as Section, slot as number));
      const isRenamed = source && siblings && positionOf(siblings, textValue(source.name)) === undefined;
      this.header(name, spelled, stored?.blocks[0] ?? (isRenamed ? this.headerOf(source) : undefined));
    }
    this.keys(source ? withRemoved(keys, source) : keys, source && source === stored ? source.blocks.slice(1) : []);
  }

  /** The comments at the top of the file stay there. */
  private headerOf(section: Section): Block | undefined {
    const [block] = section.blocks;
    return block.header && (section === this.sections.list[0] ? { ...block, lead: block.open } : block);
  }

  /** Each key goes back under the header that it stood under; `laterBlocks` are those after the section's first. */
  private keys(items: Item[], laterBlocks: Block[]): void {
    let next = 0;
    const partBefore = (block?: Block): (() => void) => {
      const first = next;
      while (next < items.length && (items[next].old?.start ?? -1) < (block?.start ?? Infinity)) next++;
      const part = items.slice(first, next);
      return () => {
        for (const item of part) this.assignment(item);
      };
    };
    partBefore(laterBlocks[0])();
    for (const [index, block] of laterBlocks.entries()) {
      this.deferred.set(block.start, { block, writeKeys: partBefore(laterBlocks[index + 1]) });
      this.deferredStarts.splice(countBelow(this.deferredStarts, block.start), 0, block.start);
    }
  }

  /** Copies stored lines, with the values of `items` in place of those that they had. */
  private splice({ lead, end }: Lines, items: Item[]): void {
    let from = lead;
    if (lead !== this.copiedTo && lead < end) this.text("");
    for (const { entry, old } of items) {
      if (!entry || !old) continue;
      this.resume(from, old.valueStart);
      this.writer.write(entry.value, this.notation);
      from = old.valueEnd;
    }
    if (lead < end) this.resume(from, end);
  }

  private header(name: string, fields: Entry[], old: Block | undefined): void {
    const { newline } = this.writer.style;
    if (name === "") return;
    if (old) this.copy(old.lead, old.open);
    else this.text(this.isEmpty ? "" : newline);
    this.writer.text(`[${this.dialect.spellName(name, this.notation)}`);
    for (const field of fields) {
      this.writer.text(` ${nameOf(field).slice(FIELD_SIGN.length)}=`);
      this.writer.write(field.value, this.notation);
    }
    this.writer.text("]");
    if (old?.header) this.resume(old.header.end, old.end);
    else this.endLine(this.dialect.hasFields ? "" : newline);
  }

  private assignment(item: Item): void {
    const { entry, old, isRemoved } = item;
    if (old && isRemoved) this.keepComments(old);
    else if (old) this.splice(old, [item]);
    else if (entry) {
      const name = nameOf(entry);
      this.text((UNQUOTED_KEY.test(name) ? name : this.notation.string(name)) + this.dialect.equals);
      this.writer.write(entry.value, this.notation);
      this.endLine();
    }
  }

  /** The comments above a line outlive it. */
  private keepComments({ lead, start }: Lines): void {
    if (this.bytes.subarray(lead, start).includes(SEMICOLON)) this.copy(lead, start);
  }

  /** Copies stored text, on a new line unless it follows what was copied last. */
  private copy(start: number, end: number): void {
    if (start === end) return;
    if (start !== this.copiedTo) this.text("");
    this.resume(start, end);
  }

  private resume(start: number, end: number): void {
    this.writer.output.copy(this.bytes, start, end);
    [this.copiedTo, this.isEmpty, this.isAtLineStart] = [end, false, end > start && this.bytes[end - 1] === NEWLINE];
  }

  /** Starts new text on a line of its own. */
  private text(text: string): void {
    this.writer.text(this.isAtLineStart ? text : this.writer.style.newline + text);
    [this.copiedTo, this.isEmpty, this.isAtLineStart] = [-1, false, true];
  }

  private endLine(blank = ""): void {
    this.writer.text(this.writer.style.newline + blank);
  }
}
