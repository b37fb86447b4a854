import { storedEntries } from "./entries";
import { BYTES } from "./type";
import { type Container, containerValue, type IntValue, intValue, isRun, type Stored, type Value } from "./value";

/** Stored entries that can hand over their bytes without building a value for each. */
export interface StoredBytes extends Stored {
  asBytes(): Buffer;
}

class RawBytes implements StoredBytes {
  readonly length: number;

  constructor(private readonly bytes: Buffer) {
    this.length = bytes.length;
  }

  key(): undefined {
    return undefined;
  }

  value(index: number): Value {
    return intValue(String(this.bytes[index]));
  }

  asBytes(): Buffer {
    return this.bytes;
  }
}

export function bytesValue(bytes: Buffer): Container {
  return containerValue(BYTES, storedEntries(new RawBytes(bytes)));
}

/** The content of a byte array whose items are all ints. */
export function bytesOf({ entries }: Container): Buffer {
  const stored = entries.stored && "asBytes" in entries.stored ? (entries.stored as StoredBytes).asBytes() : undefined;
  const bytes = Buffer.allocUnsafe(entries.length);
  let length = 0;
  for (const piece of entries.pieces) {
    if (isRun(piece) && stored) length += stored.copy(bytes, length, piece.from, piece.to);
    else {
      const end = length + (isRun(piece) ? piece.to - piece.from : 1);
      for (; length < end; length++) bytes[length] = Number((entries.valueAt(length) as IntValue).text);
    }
  }
  return bytes;
}
