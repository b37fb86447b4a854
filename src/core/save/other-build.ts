import { SaveError } from "../problem";
import { type Save, sealed } from "./save";
import { type Draft, freshDraft } from "./write";

/** The save, signed with the secret of another build of its game. */
export function draftForBuild(save: Save, otherKey: string): Draft {
  const { format, document, seal } = save;
  if (!format.checksum?.secret) {
    const reason = seal.state === "unknown" ? seal.cause : "this save has no checksum that takes a key";
    throw new SaveError(reason, "If it is signed with a key, give that key or the recipe first");
  }
  const options = { ...save.options, checksumKey: otherKey };
  const { sign } = seal;
  // Under the old key it is known which text is hashed, and whether the content is as the game wrote it.
  const signer = sign
    ? { ...save, options, seal: { ...seal, sign: (root: Save["root"]) => sign(root, otherKey) } }
    : sealed(format, document, options);
  const draft = freshDraft(signer, save.root, true);
  if (document.isEncrypted) {
    const message = "Only the checksum gets the new key. The file stays encrypted with the old password.";
    draft.concerns.push({ kind: "seal", severity: "warning", message });
  }
  return draft;
}
