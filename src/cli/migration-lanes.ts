import { availableParallelism } from "node:os";
import { resolve } from "node:path";
import { parentPort, Worker, workerData } from "node:worker_threads";
import { OUT_OF_STACK, STACK_MEGABYTES } from "../core/limits";
import type { Outcome } from "../core/migration/outcome";
import { previewOf } from "../core/migration/reports";
import { describeError } from "../core/problem";
import type { Profile } from "../core/profile/format";
import { entryFor } from "../core/profile/names";
import { statedIn } from "../core/recovery/unwrapped";
import { type ArchiveHost, type ArchiveOptions, ArchiveRun } from "../disk/archive";
import type { Found } from "../disk/collect";
import { ProjectFolder } from "../disk/project";
import { readBytes } from "../disk/read";
import { SaveReader } from "../disk/save-reader";
import { type CommonOptions, EXIT, exitCodeFor, profileFor, warnIfUnmatched } from "./context";

export interface LaneOptions extends ArchiveOptions, CommonOptions {
  allowCommands?: boolean;
  previews: boolean;
}

/** One save's outcome, in a form that can cross between threads. */
export interface Finished {
  outcome: Outcome;
  failure?: string;
  exitCode: number;
  preview?: string[];
}

type Collect = (position: number, finished: Finished) => unknown;

interface Assignment {
  files: Pick<Found, "file" | "within" | "inZip">[];
  options: LaneOptions;
  /** Shared by all threads: the position of the next save that none has taken. */
  next: Int32Array;
}

/** A thread takes about as long to start and warm up as a hundred saves take to migrate. */
const SAVES_PER_LANE = 100;
const MAX_LANES = 4;

/** Migrates saves on as many threads as pays off, and reports them in order. */
export async function migrateInLanes(
  saves: Found[],
  profile: Profile | undefined,
  options: LaneOptions,
  signal: AbortSignal,
  report: (finished: Finished) => void,
): Promise<void> {
  const [next, nextDeep] = [0, 1].map(() => new Int32Array(new SharedArrayBuffer(4)));
  signal.addEventListener("abort", () => {
    for (const counter of [next, nextDeep]) Atomics.store(counter, 0, saves.length);
  });
  const written: string[] = [];
  const waiting = new Map<number, Finished>();
  let reported = 0;
  const collect = (position: number, finished: Finished): void => {
    waiting.set(position, finished);
    if (finished.outcome.output) written.push(finished.outcome.output);
    for (; waiting.has(reported); waiting.delete(reported++)) report(waiting.get(reported) as Finished);
  };
  const lanes = Math.min(availableParallelism(), MAX_LANES, Math.floor(saves.length / SAVES_PER_LANE));
  const extra = lanes > 1 && areIndependent(saves, profile, options) ? lanes - 1 : 0;
  const tooDeep: number[] = [];
  const collectOwn = (position: number, finished: Finished): unknown =>
    OUT_OF_STACK.test(finished.failure ?? "") ? tooDeep.push(position) : collect(position, finished);
  const threads = Array.from({ length: extra }, () => runThread(saves, options, next, collect));
  await Promise.all([runLane(saves, profile, options, next, collectOwn, signal), ...threads]);
  if (tooDeep.length === 0) return;
  // Only a new thread can be given a larger stack.
  const deepSaves = tooDeep.map((position) => saves[position]);
  await runThread(deepSaves, { ...options, written }, nextDeep, (at, finished) => collect(tooDeep[at], finished));
  // What was done after a save that an interruption has left out.
  for (const finished of waiting.values()) report(finished);
}

function runThread(saves: Found[], options: LaneOptions, next: Int32Array, collect: Collect): Promise<unknown> {
  const files = saves.map(({ file, within, inZip }) => ({ file, within, inZip }));
  const assignment: Assignment = { files, options, next };
  const worker = new Worker(__filename, {
    workerData: { assignment },
    resourceLimits: { stackSizeMb: STACK_MEGABYTES },
  });
  worker.on("message", ({ position, finished }) => collect(position, finished));
  return new Promise((succeed, fail) => worker.on("exit", succeed).on("error", fail));
}

/** No two saves can write the same file, and no game is started twice at once. */
function areIndependent(saves: Found[], profile: Profile | undefined, { allowCommands }: LaneOptions): boolean {
  const hasOwnDigest = ({ file }: Found): boolean => {
    const { checksum } = statedIn({ entry: entryFor(profile, resolve(file)) });
    return checksum !== undefined && !(typeof checksum?.at === "object" && "sidecar" in checksum.at);
  };
  return (
    !allowCommands &&
    new Set(saves.map(({ within }) => within)).size === saves.length &&
    saves.every((found) => found.within !== undefined && !found.inZip && hasOwnDigest(found))
  );
}

function runLane(
  saves: Found[],
  profile: Profile | undefined,
  options: LaneOptions,
  next: Int32Array,
  collect: Collect,
  signal?: AbortSignal,
): Promise<void> {
  const taken: number[] = [];
  function* take(): Generator<Found> {
    for (let position = Atomics.add(next, 0, 1); position < saves.length; position = Atomics.add(next, 0, 1)) {
      taken.push(position);
      yield saves[position];
    }
  }
  const reader = new SaveReader(profile);
  const host: ArchiveHost = {
    signal,
    project: new ProjectFolder(profile?.file, { allowed: options.allowCommands, signal }),
    open({ file, read }) {
      warnIfUnmatched(file, reader, options);
      return reader.open(file, read);
    },
    report: (outcome, error, migrated) =>
      collect(taken.shift() as number, {
        outcome,
        failure: error && describeError(error.inFile(outcome.file)),
        exitCode: error ? exitCodeFor(error) : EXIT.fine,
        preview: options.previews && migrated?.steps.length ? previewOf(migrated) : undefined,
      }),
  };
  return new ArchiveRun(options, host).migrate(take());
}

async function serve({ files, options, next }: Assignment): Promise<void> {
  const saves = files.map((found) => ({ ...found, read: () => readBytes(found.file) }));
  await runLane(saves, await profileFor(options), options, next, (position, finished) =>
    parentPort?.postMessage({ position, finished }),
  );
}

// A thread runs the bundle that started it.
if (workerData?.assignment) void serve(workerData.assignment);
