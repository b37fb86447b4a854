import { type Problem, SaveError } from "../../../problem";
import { pointerOf } from "../../../readable/place";
import type { OpaqueValue, Value } from "../../../value/value";
import { CLOSE_BRACKET, QUOTE } from "../../json/lexer";
import { positionIn } from "../../position";
import { textAt } from "../../short-text";
import { startOf } from "../../start";
import type { Parsed, Syntax, TextProblem } from "../../syntax";
import { EQUALS } from "../text/lexer";
import type { VariantScanner } from "../text/scan";
import { readString } from "../text/strings";
import type { SectionDialect } from "./dialect";
import { SectionDocument } from "./document";
import type { Assignment, Block, Header } from "./scan";

const NEWEST_FORMAT = 4;
const MAX_PROBLEMS = 100;
const SECTION_NAME = /^(gd_resource|resource|(ext|sub)_resource \w+)$/;

/** A section is named by its tag and its id, and its other fields are shown among its keys. */
function readHeader(scanner: VariantScanner, open: number): Header {
  const { bytes } = scanner;
  const tag = scanner.skipSpace(open + 1);
  let name = bytes.toString("latin1", tag, scanner.wordEnd(tag));
  if (!name) throw scanner.missing(tag, "a tag such as resource", open);
  const fields: Assignment[] = [];
  let keyStart = scanner.skipSpace(tag + name.length);
  while (bytes[keyStart] !== CLOSE_BRACKET) {
    const keyEnd = scanner.wordEnd(keyStart);
    if (keyEnd === keyStart) throw scanner.missing(keyStart, "a field or ]", open);
    const valueStart = scanner.skipSpace(scanner.after(EQUALS, keyEnd, open));
    const valueEnd = scanner.check(valueStart, 2, open);
    if (bytes.toString("latin1", keyStart, keyEnd) !== "id") {
      fields.push({ lead: keyStart, start: keyStart, end: valueEnd, keyStart, keyEnd, valueStart, valueEnd });
    } else if (bytes[valueStart] === QUOTE) name += ` ${readString(bytes, valueStart, valueEnd, true).text}`;
    else name += ` ${bytes.toString("latin1", valueStart, valueEnd)}`;
    keyStart = scanner.skipSpace(valueEnd);
  }
  return { name, end: keyStart + 1, fields };
}

const dialect: SectionDialect = {
  hasFields: true,
  equals: " = ",
  readHeader,
  spellName(name, notation) {
    const [, tag, id] = /^(\w*) ?(.*)$/s.exec(name) as RegExpExecArray;
    if (!id) return tag;
    return `${tag} id=${notation.flavour.version === 3 && /^\d+$/.test(id) ? id : notation.string(id)}`;
  },
  checkName(name, version, site) {
    if (!SECTION_NAME.test(name) || (version === 3 && / .*\D/.test(name))) {
      site.refuse(
        `a resource file has no section called ${name}`,
        `Use resource, or ext_resource or sub_resource and ${version === 3 ? "a number" : "an id"}`,
      );
    }
  },
};

/** Godot reads a resource from top to bottom: the file's header, what it refers to, its parts, then the resource itself. */
class ResourceCheck {
  readonly problems: TextProblem[] = [];
  /** Where each section's header starts. */
  private readonly defined = new Map<string, number>();

  constructor(private readonly document: SectionDocument) {
    const [untitled, ...blocks] = document.blocks;
    if (untitled.assignments.length || blocks[0]?.header?.name !== "gd_resource") {
      throw new SaveError("a resource file starts with [gd_resource", "Restore a backup", { offset: 0 });
    }
    for (const [index, block] of blocks.entries()) this.checkBlock(block, blocks[index - 1]?.header?.name);
    if (!this.defined.has("resource"))
      this.report("The file has no [resource] section, so it may be cut short. Restore a backup.", "");
    for (const start of document.reader.scanner.references) this.checkReference(start);
  }

  private checkBlock(block: Block, previous: string | undefined): void {
    const { name } = block.header as Header;
    const [tag, id] = name.split(" ");
    const report = (message: string, severity?: Problem["severity"]): void =>
      this.report(message, pointerOf([name]), severity);
    const field = (key: string): Value | undefined => this.field(block, key);
    const needs = { gd_resource: ["type"], ext_resource: ["type", "path"], sub_resource: ["type"], resource: [] }[tag];
    if (!Array.isArray(needs) || tag.endsWith("_resource") !== (id !== undefined || tag === "gd_resource")) {
      report("Godot does not know this section. Name it resource, or ext_resource or sub_resource with an id.");
      return;
    }
    for (const key of needs) if (field(key)?.kind !== "text") report(`Godot needs the string @${key} here. Add it.`);
    if (this.defined.has(name)) report("An earlier section has the same name. Give this one another id.");
    if (previous === "resource" || (tag === "ext_resource" && previous?.startsWith("sub"))) {
      report("Godot needs each ext_resource first, then each sub_resource, then resource. Move this section up.");
    }
    if (block.assignments.length && (tag === "gd_resource" || tag === "ext_resource")) {
      report("This section can have only header fields, whose names start with @. Remove the other keys.");
    }
    const [type, format] = [field("type"), field("format")];
    if (format?.kind === "int" && Number(format.text) > NEWEST_FORMAT)
      report(`Format ${format.text} is newer than Godot 4 reads. Use a newer build.`);
    if (type?.kind === "text" && type.text.endsWith("Script") && tag !== "ext_resource") {
      report(
        "This is a script inside the save, and Godot runs its code on loading. Remove it unless you trust the file.",
        "warning",
      );
    }
    const own = tag === "resource" ? this.field(this.document.blocks[1], "type") : type;
    if (own?.kind === "text" && own.text === "Resource") this.checkScriptIsFirst(block, name);
    this.defined.set(name, block.open);
  }

  /** Properties are set in order, and a plain Resource has a script's variables only once it has the script. */
  private checkScriptIsFirst({ assignments }: Block, name: string): void {
    const { bytes } = this.document.reader.scanner;
    const keys = assignments.map(({ keyStart, keyEnd }) => textAt(bytes, keyStart, keyEnd));
    const early = keys
      .slice(0, Math.max(0, keys.indexOf("script")))
      .find((key) => !/^(resource_|metadata\/)/.test(key));
    if (early === undefined || this.problems.length >= MAX_PROBLEMS) return;
    const message = "Godot ignores a property that comes before script. Move it down.";
    this.problems.push({ severity: "error", message, path: pointerOf([name, early]), loadsAnyway: true });
  }

  private field({ header }: Block, key: string): Value | undefined {
    const { reader } = this.document;
    const found = header?.fields.findLast(
      ({ keyStart, keyEnd }) => reader.scanner.bytes.toString("latin1", keyStart, keyEnd) === key,
    );
    return found && reader.read(found.valueStart, found.valueEnd);
  }

  private checkReference(start: number): void {
    const { reader } = this.document;
    const { type, content } = reader.read(start, reader.scanner.endOf(start)) as OpaqueValue;
    const name = `${type.name.slice(0, 3).toLowerCase()}_resource ${"text" in content ? content.text : ""}`;
    if ((this.defined.get(name) ?? Infinity) < start || this.problems.length >= MAX_PROBLEMS) return;
    const message = `No earlier section is called ${name}, so Godot cannot follow this reference. Add that section above, or refer to another.`;
    this.problems.push({ severity: "error", message, ...positionIn(reader.scanner.bytes, start) });
  }

  private report(message: string, path: string, severity: Problem["severity"] = "error"): void {
    if (this.problems.length < MAX_PROBLEMS) this.problems.push({ severity, message, path });
  }
}

function parse(bytes: Buffer): Parsed {
  const isOld = /^[^\n]*\bformat=[12]\b/.test(startOf(bytes).trimStart());
  const document = new SectionDocument(bytes, dialect, () => (isOld ? 3 : 4));
  document.problems.push(...new ResourceCheck(document).problems);
  return document;
}

/** A `.tres` file, as `ResourceSaver` writes it. */
export const godotResource: Syntax = {
  title: "Godot text resource",
  reader: "Godot",
  marks: { utf8: false, utf16: false },
  loadsObjects: true,
  resembles: (bytes) => /^\s*\[gd_resource\b/.test(startOf(bytes)),
  parse,
};
