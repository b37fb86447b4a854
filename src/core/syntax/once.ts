import { attempt, SaveError } from "../problem";

/** Remembers what `scan` made of a buffer, or why it failed, so that telling syntaxes apart and parsing share one pass. */
export function oncePerBuffer<Result>(scan: (bytes: Buffer) => Result): (bytes: Buffer) => Result {
  const results = new WeakMap<Buffer, Result | SaveError>();
  return (bytes) => {
    if (!results.has(bytes))
      results.set(
        bytes,
        attempt(() => scan(bytes)),
      );
    const result = results.get(bytes) as Result | SaveError;
    if (result instanceof SaveError) throw result;
    return result;
  };
}
