import { migrate } from "../migration/migrate";
import type { Project } from "../migration/steps";
import { applyPatch } from "../patch/apply";
import { parsePath, valueAt } from "../patch/path";
import type { Problem } from "../problem";
import { draftForBuild } from "../save/other-build";
import type { Save } from "../save/save";
import { type Draft, draftOf } from "../save/write";
import { isNumber } from "../value/value";

export interface Fitting {
  /** The number in the name of the slot that it goes to. */
  slotNumber?: string;
  /** Signs it again, with `key` if its checksum takes one. */
  resign?: { key?: string };
  /** Brings it to the latest version with this project's steps. */
  project?: Project;
}

/** A save made to fit a slot of the local game. With nothing to change, it keeps its bytes. */
export async function fitted(
  source: Save,
  { slotNumber, resign, project }: Fitting,
): Promise<{ save: Save; concerns: Problem[] }> {
  let save = source;
  const concerns: Problem[] = [];
  const advance = (draft: Draft): void => {
    save = draft.reopened;
    concerns.push(...draft.concerns);
  };
  if (resign) advance(resign.key === undefined ? draftOf(save, save.root, true) : draftForBuild(save, resign.key));
  if (project) {
    const { draft, broken } = await migrate(save, "latest", project);
    advance(draft);
    concerns.push(...broken);
  }
  const { slotIndex } = save.format;
  const stated = slotIndex === undefined ? undefined : valueAt(save.root, parsePath(slotIndex));
  if (
    slotIndex === undefined ||
    !stated ||
    !isNumber(stated) ||
    !slotNumber ||
    Number(stated.text) === Number(slotNumber)
  )
    return { save, concerns };
  if (save.seal.state === "match" || save.seal.state === "absent") {
    const operation = {
      op: "replace",
      path: parsePath(slotIndex),
      value: { number: String(Number(slotNumber)) },
    } as const;
    advance(draftOf(save, applyPatch(save.root, save.document.scope, [operation]).root));
  } else {
    const message = `It stays ${stated.text}, since the save does not verify and signing it would hide that.`;
    concerns.push({ severity: "warning", message, path: slotIndex });
  }
  return { save, concerns };
}
