import { homedir } from "node:os";
import { relative } from "node:path";
import { slashed } from "../core/profile/names";
import type { Slot } from "../core/recovery/slot";
import { ticketFor } from "../core/recovery/ticket";
import type { SaveReader } from "./save-reader";

/** Markdown about slots, named from the folder `root`, with no key and no home folder in it. */
export function ticketAbout(slots: { slot: Slot; root: string }[], reader: SaveReader): string {
  const named = slots.map(({ slot, root }) => ({ slot, name: slashed(relative(root, slot.main)) }));
  return ticketFor(
    named,
    slots.flatMap(({ slot }) => reader.secretsFor(slot.main)),
    homedir(),
  );
}
