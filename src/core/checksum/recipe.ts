/** How a game signs its saves. docs/profiles.md describes each key. */
export interface Recipe {
  /** The path of the digest. */
  at: string;
  /** The key that a missing digest is put in front of. */
  before?: string;
  algorithm: "sha256";
  /** What the secret is for, if there is one. */
  secret?: "hmac";
  form: "hex" | "base64";
  covers: { string: string } | Reserialised;
}

/** The game hashes its data as it serialises it again after loading. Whatever is left out is found by trying. */
export interface Reserialised {
  serialiser: "newtonsoft";
  /** What stands in for the digest while hashing. */
  blank?: "null" | "omit";
  layout?: "compact" | "indented" | "indented-crlf";
}
