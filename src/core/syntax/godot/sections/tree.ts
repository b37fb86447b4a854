import { LazyChildren, storedEntries } from "../../../value/entries";
import { DICTIONARY, STRING } from "../../../value/type";
import { type Container, containerValue, type Flaw, flawed, textValue, type Value } from "../../../value/value";
import { QUOTE } from "../../json/lexer";
import type { TextReader } from "../text/read";
import type { Assignment, Block } from "./scan";

/** The fields of a header are shown among the section's keys, with this before their names. */
export const FIELD_SIGN = "@";

export const NULL_IS_ABSENT = "Godot treats a key that is null as absent.";
const PLAIN_KEY = /^[!#-:<>-~]+$/;

/** What Godot makes of the text before a `=`: a string replaces all that came before it, and blanks and comments are dropped. */
function readKey(reader: TextReader, { keyStart, keyEnd }: Assignment): Value {
  const { bytes } = reader.scanner;
  const written = bytes.toString("latin1", keyStart, keyEnd);
  if (PLAIN_KEY.test(written)) return textValue(written);
  if (bytes[keyStart] === QUOTE && reader.scanner.stringEnd(keyStart) === keyEnd)
    return reader.text(keyStart, keyEnd, STRING);
  let name = "";
  for (let offset = keyStart; offset < keyEnd; offset = reader.scanner.skipSpace(offset)) {
    const end = bytes[offset] === QUOTE ? reader.scanner.stringEnd(offset) : offset + 1;
    if (bytes[offset] === QUOTE) name = reader.text(offset, end, STRING).text;
    else if (bytes[offset]) name += String.fromCharCode(bytes[offset]);
    offset = end;
  }
  return { ...textValue(name), flaw: flawOfKey(written) };
}

function flawOfKey(written: string): Flaw {
  if (written.includes("\n")) {
    const remedy = written.startsWith("#")
      ? "Only ; starts a comment, so put that in place of the #"
      : "Give each line a = or start it with ;";
    return {
      severity: "error",
      message: `Godot joins several lines into this key, so the game does not find the one on the last. ${remedy}, in a text editor.`,
    };
  }
  if (!written) return { severity: "warning", message: "Godot ignores a value that has no key. Rename or remove it." };
  const cause = /[\x80-\xff]/.test(written)
    ? "reads a key without quotes as Latin-1"
    : "drops the spaces from a key without quotes";
  return {
    severity: "warning",
    message: `Godot ${cause}, so the game finds it under this name. Rename it if that is not meant.`,
  };
}

/** The keys of one section. Godot merges the blocks that have the same name. */
export class Section extends LazyChildren {
  readonly blocks: Block[];
  /** The header's fields, then the assignments of each block. */
  assignments: Assignment[];
  readonly fieldCount: number;
  private built?: Container;

  constructor(
    readonly name: string,
    first: Block,
    private readonly reader: TextReader,
    private readonly nullMeansAbsent: boolean,
  ) {
    super();
    const fields = first.header?.fields ?? [];
    [this.blocks, this.fieldCount] = [[first], fields.length];
    this.assignments = fields.length ? fields.concat(first.assignments) : first.assignments;
  }

  get length(): number {
    return this.assignments.length;
  }

  get bytes(): Buffer {
    return this.reader.scanner.bytes;
  }

  /** The same object each time, which is what tells an untouched section from an edited one. */
  get container(): Container {
    this.built ??= containerValue(DICTIONARY, storedEntries(this));
    return this.built;
  }

  add(block: Block): void {
    // Until now the list may have been the first block's own.
    if (this.blocks.push(block) === 2) this.assignments = [...this.assignments];
    for (const assignment of block.assignments) this.assignments.push(assignment);
  }

  key(index: number): Value {
    const key = readKey(this.reader, this.assignments[index]);
    return index < this.fieldCount && key.kind === "text" ? textValue(FIELD_SIGN + key.text) : key;
  }

  protected read(index: number): Value {
    const { valueStart, valueEnd } = this.assignments[index];
    const value = this.reader.read(valueStart, valueEnd);
    return value.kind === "null" && this.nullMeansAbsent ? flawed(value, "info", NULL_IS_ABSENT) : value;
  }
}

/** The sections of a file, by name. */
export class Sections extends LazyChildren {
  readonly list: Section[];
  readonly length: number;

  constructor(blocks: Block[], reader: TextReader, nullMeansAbsent: boolean) {
    super();
    const byName = new Map<string, Section>();
    let name = "";
    for (const block of blocks) {
      if (!block.header && !block.assignments.length) continue;
      // A header with no name leaves the current section open.
      name = block.header?.name || name;
      const section = byName.get(name);
      if (section) section.add(block);
      else byName.set(name, new Section(name, block, reader, nullMeansAbsent));
    }
    this.list = [...byName.values()];
    this.length = this.list.length;
  }

  key(index: number): Value {
    return textValue(this.list[index].name);
  }

  protected read(index: number): Value {
    return this.list[index].container;
  }
}
