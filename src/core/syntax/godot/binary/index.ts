import type { Problem } from "../../../problem";
import { LazyChildren } from "../../../value/entries";
import { sameDecimal } from "../../../value/number";
import type { Rules } from "../../../value/rules";
import { OBJECT_ID, STRING } from "../../../value/type";
import { floatValue, isRun, type OpaqueValue, type Value } from "../../../value/value";
import { recordsOf, rootOfRecords, withRecords } from "../../records";
import type { Parsed, Syntax } from "../../syntax";
import { variantRules } from "../variant-rules";
import type { GodotVersion } from "../variants";
import { ByteWriter } from "./byte-writer";
import { binaryClosings } from "./closings";
import { type Frames, Framing, runOfRecords } from "./frames";
import { readBinary } from "./read";
import { VariantWriter } from "./write";

function wantedContent({ type, content }: OpaqueValue, version: GodotVersion): string | undefined {
  const isId = content.kind === "int";
  if (type === OBJECT_ID) return isId ? undefined : "1234";
  if (content.kind === "null" || (type.name === "RID" && version === 4 && isId)) return undefined;
  const [name, id, extra] = content.kind === "list" ? content.entries : [];
  const isSignal = type.name === "Signal" && name?.value.type === STRING && id?.value.kind === "int" && !extra;
  return isSignal ? undefined : type.name === "Signal" ? '["name", 1234]' : "null";
}

function binaryRules(version: GodotVersion): Rules {
  return variantRules({
    name: `Godot ${version}'s binary data`,
    version,
    references: [OBJECT_ID],
    objectNote: "Godot fails to load the save unless the game allows objects in it and has this class.",
    float(value, parent, site) {
      if (parent?.item?.float32) return value;
      const stored = floatValue(value.value);
      if (!sameDecimal(stored.text, value.text))
        site.note(`${value.text} is stored as ${stored.text}, the nearest float.`, "info");
      return stored;
    },
    wantedContent: (handle) => wantedContent(handle, version),
  });
}

class Records extends LazyChildren {
  readonly length: number;

  constructor(private readonly frames: Frames) {
    super();
    this.length = frames.starts.length;
  }

  key(): undefined {
    return undefined;
  }

  protected read(index: number): Value {
    return readBinary(this.frames.scanner, this.frames.starts[index], this.valueEnd(index));
  }

  valueEnd(index: number): number {
    return this.frames.scanner.endOf(this.frames.starts[index]);
  }

  /** Where a record's length is, or for `length` where the last record ends. */
  frameStart(index: number): number {
    return index < this.length ? this.frames.starts[index] - 4 : this.frames.tail;
  }
}

class BinaryDocument implements Parsed {
  readonly root: Value;
  readonly problems: Problem[];
  private readonly records: Records;

  constructor(
    private readonly frames: Frames,
    readonly rules: Rules,
    private readonly hasLengths: boolean,
  ) {
    this.records = new Records(frames);
    this.root = rootOfRecords(this.records, {
      notation: rules,
      bytes: frames.scanner.bytes,
      start: 0,
      end: frames.tail,
    });
    this.problems = frames.problems;
  }

  write(root: Value): Buffer {
    const { bytes, version } = this.frames.scanner;
    const output = new ByteWriter(bytes.length);
    const writer = new VariantWriter(output, version);
    if (this.hasLengths) this.writeRecords(root, writer, output);
    else writer.write(root);
    output.copy(bytes, this.frames.tail);
    return output.finish();
  }

  private writeRecords(root: Value, writer: VariantWriter, output: ByteWriter): void {
    const { records } = this;
    const { bytes } = this.frames.scanner;
    const entries = recordsOf(root, records);
    const isOwn = entries.stored === records;
    for (const piece of isOwn ? entries.pieces : entries) {
      if (isRun(piece)) {
        output.copy(bytes, records.frameStart(piece.from), records.frameStart(piece.to));
        continue;
      }
      const start = output.length;
      output.u32(0);
      writer.write(piece.value);
      if (isOwn && piece.slot !== undefined)
        output.copy(bytes, records.valueEnd(piece.slot), records.frameStart(piece.slot + 1));
      output.setU32(start, output.length - start - 4);
    }
  }

  suspects(): number[] {
    return this.frames.scanner.suspectsIn(this.frames.starts);
  }
}

const STORE_VAR = new Framing(true);
const VAR_TO_BYTES = new Framing(false);

/** A length of 28 is also the header of an Array, so a file that can be read both ways goes to the way that leaves no byte over. */
function framingOf(bytes: Buffer): Framing | undefined {
  const candidates = [STORE_VAR, VAR_TO_BYTES].filter((framing) => framing.versionOf(bytes));
  return candidates.find((framing) => framing.explainsAll(bytes)) ?? candidates[0];
}

function binarySyntax(version: GodotVersion, framing: Framing): Syntax {
  const { hasLengths } = framing;
  const rules = hasLengths ? withRecords(binaryRules(version)) : binaryRules(version);
  const engine = version === 3 ? "Godot 3" : "Godot";
  return {
    title: `${engine} ${hasLengths ? "store_var" : version === 3 ? "var2bytes" : "var_to_bytes"}`,
    reader: engine,
    resembles: (bytes) => framingOf(bytes) === framing && framing.versionOf(bytes) === version,
    parse: (bytes) => new BinaryDocument(framing.scan[version](bytes), rules, hasLengths),
    recordsIn: hasLengths ? (bytes, limit) => runOfRecords(bytes, version, limit) : undefined,
    closings: (bytes) => binaryClosings(bytes, version, hasLengths),
  };
}

export const godotStoreVar = binarySyntax(4, STORE_VAR);
export const godotBytes = binarySyntax(4, VAR_TO_BYTES);
export const godot3StoreVar = binarySyntax(3, STORE_VAR);
export const godot3Bytes = binarySyntax(3, VAR_TO_BYTES);
