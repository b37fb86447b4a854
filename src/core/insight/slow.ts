/** Work on a whole save, which yields now and then so that its caller can answer something else, or give up. */
export type Slow<Result> = Generator<void, Result>;

/** How many values are looked at between two pauses. */
export const PAUSE_EVERY = 2000;

export function withoutPause<Result>(work: Slow<Result>): Result {
  for (;;) {
    const step = work.next();
    if (step.done) return step.value;
  }
}
