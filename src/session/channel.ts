import { describeError } from "../core/problem";

/** An error as it crosses between threads, which would otherwise keep only its message. */
export interface Failure {
  message: string;
  kind?: string;
}

/** For birpc's `serialize`: its messages carry a thrown error in `e`. */
export function withPlainError(message: { e?: unknown }): object {
  const error = message.e;
  if (!error) return message;
  return { ...message, e: { message: describeError(error), kind: (error as Failure).kind } satisfies Failure };
}

/** An error whose `kind` the other side acts on. */
export function ofKind<Thrown extends Error>(kind: string, error: Thrown): Thrown {
  return Object.assign(error, { kind });
}

export const kindOf = (error: unknown): string | undefined => (error as Failure | undefined)?.kind;

/** A Buffer arrives in another thread as a plain Uint8Array. */
export const asBuffer = (bytes: Uint8Array): Buffer => Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
