import { SaveError } from "../problem";

/** The content of one wrapper, with what is needed to wrap new content the same way. */
export interface Unwrapped {
  readonly inner: Buffer;
  /** For the header and reports: "gzip", "UTF-16". */
  readonly label: string;
  readonly needsSecret?: boolean;
  wrap(inner: Buffer): Buffer;
}

/** The file cannot be read without a secret, or the one given does not open it. */
export class KeyError extends SaveError {}
