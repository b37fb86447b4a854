import { storedEntries } from "../../../value/entries";
import type { Rules } from "../../../value/rules";
import { DICTIONARY } from "../../../value/type";
import { containerValue, type Value } from "../../../value/value";
import { positionIn } from "../../position";
import type { Parsed, TextProblem } from "../../syntax";
import { encodingProblems } from "../../text-scanner";
import { TextNotation } from "../text/notation";
import { TextReader } from "../text/read";
import { VariantScanner } from "../text/scan";
import type { GodotVersion } from "../variants";
import type { SectionDialect } from "./dialect";
import { sectionRules } from "./rules";
import { type Block, SectionScan } from "./scan";
import { Sections } from "./tree";
import { SectionWriter } from "./write";

/** Section → key → value. */
export class SectionDocument implements Parsed {
  readonly root: Value;
  readonly rules: Rules;
  readonly problems: TextProblem[];
  readonly reader: TextReader;
  readonly blocks: Block[];
  private readonly sections: Sections;
  private readonly tail: number;
  private readonly hasPlainKeys: boolean;

  /** `versionOf` is for a file that states which engine wrote it. */
  constructor(
    private readonly bytes: Buffer,
    private readonly dialect: SectionDialect,
    versionOf = (scanner: VariantScanner): GodotVersion => scanner.version,
  ) {
    const scanner = new VariantScanner(bytes, dialect.hasFields);
    const { blocks, tail, unfinishedKey, isPlain } = new SectionScan(scanner, dialect.readHeader);
    const version = versionOf(scanner);
    this.reader = new TextReader(scanner, TextNotation.of({ version, isStreamed: true, hasBase64: scanner.hasBase64 }));
    this.sections = new Sections(blocks, this.reader, !dialect.hasFields);
    [this.blocks, this.tail] = [blocks, tail];
    this.hasPlainKeys = isPlain && this.sections.list.every((section) => section.blocks.length === 1);
    this.root = containerValue(DICTIONARY, storedEntries(this.sections));
    this.rules = sectionRules(dialect, version);
    this.problems = encodingProblems(bytes);
    if (unfinishedKey !== undefined) {
      const message =
        "The file ends in text with no =, which Godot ignores. If the file was cut short, restore a backup; a comment starts with ;.";
      this.problems.push({ severity: "warning", fault: "cut", message, ...positionIn(bytes, unfinishedKey) });
    }
  }

  write(root: Value): Buffer {
    return new SectionWriter(this.bytes, this.sections, this.dialect, this.reader.notation).write(root, this.tail);
  }

  /** Sections have no span, so any offset has all their keys looked at; the file's end is inside no value. */
  suspects(): number[] {
    return [...this.reader.scanner.allSuspects(), ...(this.hasPlainKeys ? [] : [this.bytes.length])];
  }
}
