import { Damage, type Fault, SaveError } from "../problem";

/** The content of one wrapper, with what is needed to wrap new content the same way. */
export interface Unwrapped {
  readonly inner: Buffer;
  /** For the header and reports: "gzip", "UTF-16". */
  readonly label: string;
  readonly needsSecret?: boolean;
  /** The wrapper has proved the secret right, so a fault further in is not the key's. */
  readonly provesSecret?: boolean;
  /** Present if the wrapper only adds bytes at the ends, where a digest may be. */
  readonly frame?: Frame;
  /** `content` is the save with every layer off. */
  wrap(inner: Buffer, content: Buffer): Buffer;
  /** Why the game might not unwrap `inner` again, if the file left open how to wrap it. */
  doubt?(inner: Buffer, content: { before: Buffer; after: Buffer }): string | undefined;
}

export interface Framed {
  header: Buffer;
  body: Buffer;
  trailer: Buffer;
}

export interface Frame {
  readonly stored: Framed;
  /** The stored ends with zeros in place of the fields whose meaning is known. */
  readonly unexplained: Omit<Framed, "body">;
  /** The stretches between those fields. */
  readonly kept: readonly Buffer[];
  /** Where in the header the first length of varying size ends, or failing that the first string. */
  readonly shiftsFrom?: number;
  /** A length counts more than the body, and so perhaps the frame. */
  readonly countsItself: boolean;
  /** Corrects the length of the string, if any, that has grown at `offset`. */
  resizeString(header: Buffer, offset: number, growth: number): Buffer;
  around(body: Buffer, content: Buffer): Framed;
}

export interface LayerContext {
  key?: string;
  /** The bytes are known to stop short, and whatever can still be unwrapped is wanted. */
  isCut?: boolean;
  /** For a layer inside a string: the text of another string of the same document. */
  stringAt?(pointer: string): string | undefined;
  /** While guessing: the paths of strings that may be an IV. */
  ivPaths?: readonly string[];
  /** While guessing: whether bytes that start so could be a save or another layer. */
  isPlausible?(start: Buffer): boolean;
  /** While guessing: whether there is time left for key derivations that are slow by design. */
  mayStretch?(): boolean;
}

export interface Layer<Spec> {
  /** The bytes carry this layer's signature, so a failure to unwrap them is damage and not a wrong guess. */
  claims?(bytes: Buffer): boolean;
  /** The ways of unwrapping these bytes that are worth trying, the likeliest first. */
  guesses(bytes: Buffer, context: LayerContext): Iterable<Spec>;
  /** Throws a SaveError if the bytes are not as `spec` says. */
  unwrap(bytes: Buffer, spec: Spec, context: LayerContext): Unwrapped;
}

/** The file cannot be read without a secret, or the one given does not open it. */
export class KeyError extends SaveError {
  override fault: Fault = "key";
}

const GIVE_KEY = "Enter the game's password or key in the editor, or set SAVEWRIGHT_KEY";

export function missingKey(reason: string): KeyError {
  return new KeyError(reason, GIVE_KEY, { offset: 0 });
}

export function wrongKey(what: string): KeyError {
  const remedy = "Check the key; if it is right, restore a backup";
  return new KeyError(`the key does not open this ${what}, or the file is damaged`, remedy, { offset: 0 });
}

/** A fault inside a cipher that cannot tell a wrong key from damage may be either. */
export function blamingKey(error: SaveError, wrappers: readonly Unwrapped[]): SaveError {
  const cipher = wrappers.findLast(({ needsSecret }) => needsSecret);
  return cipher && !cipher.provesSecret && !(error instanceof KeyError) ? wrongKey(`${cipher.label} data`) : error;
}

export function requireKey({ key }: LayerContext, cipher: string): string {
  if (key === undefined) throw missingKey(`the save is encrypted with ${cipher}, and no key is given`);
  return key;
}

export function cutShort(what: string, offset: number): Damage {
  const remedy = "If the game was still saving, open the file again; otherwise restore a backup";
  return new Damage(`${what} is cut short`, remedy, { offset }).of("cut");
}

export function damaged(reason: string, offset = 0): Damage {
  return new Damage(reason, "Restore a backup", { offset }).of("corrupt");
}

/** The bytes are not what a profile says, which may be the profile's fault. */
export function notAsStated(reason: string, offset = 0): SaveError {
  return new SaveError(reason, 'Restore a backup, or check "layers" in the profile', { offset });
}

export function startsWith(bytes: Buffer, signature: Buffer): boolean {
  return signature.equals(bytes.subarray(0, signature.length));
}

export type Literal = { text: string } | { hex: string };

export const literalBytes = (literal: Literal): Buffer =>
  "text" in literal ? Buffer.from(literal.text) : Buffer.from(literal.hex, "hex");
