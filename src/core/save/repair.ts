import { utf16Text } from "../document/diagnose";
import { examine } from "./open";
import type { OpenOptions, Save } from "./save";

/** New bytes for a save whose text is sound but in an encoding that its game cannot read. */
export interface Repair {
  title: string;
  /** The save as it will be, ready for `storeSave`. */
  save: Save;
}

/** Undefined if there is nothing to repair, or the repair would not make the save readable. */
export async function repairFor(bytes: Buffer, options: OpenOptions = {}): Promise<Repair | undefined> {
  const offer = async (title: string, repaired: Buffer): Promise<Repair | undefined> => {
    const { save } = await examine(repaired, options);
    return save && { title, save };
  };
  const { save } = await examine(bytes, options);
  if (!save) {
    const text = utf16Text(bytes);
    return text === undefined ? undefined : offer(TO_UTF8, Buffer.from(text));
  }
  const { content, wrappers } = save.document;
  if (!content.tripsOnMark) return undefined;
  const repaired = save.document.wrap(content.bytes, wrappers.slice(0, -1));
  return offer(content.mark?.utf16 ? TO_UTF8 : "Remove the byte order mark", repaired);
}

const TO_UTF8 = "Convert from UTF-16 to UTF-8";
