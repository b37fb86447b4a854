import type { Problem } from "../../../problem";
import { storedEntries } from "../../../value/entries";
import type { Rules, Site } from "../../../value/rules";
import { aType, DICTIONARY, STRING } from "../../../value/type";
import { containerValue, textValue, type Value } from "../../../value/value";
import { positionIn } from "../../position";
import type { Parsed } from "../../syntax";
import { encodingProblems } from "../../text-scanner";
import { TextNotation } from "../text/notation";
import { TextReader } from "../text/read";
import { textRules } from "../text/rules";
import { VariantScanner } from "../text/scan";
import type { GodotVersion } from "../variants";
import type { SectionDialect } from "./dialect";
import { type Block, SectionScan } from "./scan";
import { FIELD_SIGN, Sections } from "./tree";
import { SectionWriter } from "./write";

const [FILE, SECTION, KEY, DEEPER] = [0, 1, 2, 3];

function levelOf({ place }: Site): number {
  let level = FILE;
  for (let above = place.parent; above && level < DEEPER; above = above.parent) level++;
  return level;
}

export function sectionRules(dialect: SectionDialect, version: GodotVersion): Rules {
  const rules = textRules(version, dialect.hasFields);
  return {
    ...rules,
    admit(value, parent, site) {
      const level = levelOf(site);
      if (level <= SECTION && value.type !== DICTIONARY) {
        site.refuse(
          `this file holds only sections of keys, so ${aType(value.type)} cannot stand here`,
          "Put the value under a key inside a section",
        );
      }
      if (level === KEY && value.kind === "null" && !dialect.hasFields)
        site.note("Godot treats a key that is null as absent.");
      return rules.admit(value, parent, site);
    },
    admitKey(key, site) {
      const level = levelOf(site);
      const admitted = rules.admitKey(key, site);
      if (level > KEY) return admitted;
      if (key.kind !== "text" || key.type !== STRING)
        return site.refuse(`the name of a section or key is a String, not ${aType(key.type)}`, "Use a plain name");
      if (level === SECTION) dialect.checkName(key.text, version, site);
      else if (!key.text) site.refuse("Godot ignores a value whose key is empty", "Give it a name");
      else if (dialect.hasFields && key.text.startsWith(FIELD_SIGN) && !/^.[A-Za-z_]\w*$/.test(key.text)) {
        site.refuse("a field of a header is named with letters, digits and underscores", "Use such a name");
      }
      return textValue(key.text);
    },
  };
}

/** Section → key → value. */
export class SectionDocument implements Parsed {
  readonly root: Value;
  readonly rules: Rules;
  readonly problems: Problem[];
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
