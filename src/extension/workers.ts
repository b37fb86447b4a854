import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { Worker } from "node:worker_threads";
import { type BirpcReturn, createBirpc } from "birpc";
import * as vscode from "vscode";
import { STACK_MEGABYTES } from "../core/limits";
import type { Failure } from "../session/channel";
import type { WorkerApi, WorkerEvents } from "../session/worker";
import { plain } from "./messages";

export type Remote = BirpcReturn<WorkerApi, WorkerEvents>;

const running = new Set<Remote>();

/** A program that a worker has started would outlive the window. A worker that is busy has started none. */
export async function stopPrograms(): Promise<void> {
  await Promise.race([Promise.allSettled([...running].map((remote) => remote.stop())), delay(500)]);
}

export function startWorker(handlers: Partial<WorkerEvents> = {}): { remote: Remote; stop(): void } {
  const worker = new Worker(join(__dirname, "worker.js"), { resourceLimits: { stackSizeMb: STACK_MEGABYTES } });
  const events: WorkerEvents = { changed: () => undefined, recorded: () => undefined, ...handlers };
  const remote = createBirpc<WorkerApi, WorkerEvents>(events, {
    post: (message) => worker.postMessage(message),
    on: (listener) => void worker.on("message", listener),
    deserialize: (message: { e?: Failure }) =>
      message.e ? { ...message, e: Object.assign(new Error(), message.e) } : message,
    timeout: -1,
  });
  worker.on("error", (error: Error) =>
    remote.$close(
      new Error(`Savewright stopped working on this save: ${error.message}. The file is as it was; open it again.`),
    ),
  );
  running.add(remote);
  return {
    remote,
    stop() {
      running.delete(remote);
      remote.$close(new vscode.CancellationError());
      void worker.terminate();
    },
  };
}

/** Most work is over before a notification could be read. */
const QUIET_MILLISECONDS = 500;

/** Waits for `work`, showing progress if it is slow, with a Cancel button if it can be `cancel`led. */
export function withProgress<Result>(title: string, work: Promise<Result>, cancel?: () => void): Promise<Result> {
  const timer = setTimeout(() => {
    const options = {
      location: vscode.ProgressLocation.Notification,
      title: plain(title),
      cancellable: cancel !== undefined,
    };
    void vscode.window.withProgress(options, (_progress, token) => {
      if (cancel) token.onCancellationRequested(cancel);
      return work.catch(() => undefined);
    });
  }, QUIET_MILLISECONDS);
  return work.finally(() => clearTimeout(timer));
}

/** Runs `job` with a worker of its own. `slowly` shows progress for a step, and its Cancel ends the worker. */
export async function runJob<Result>(
  job: (remote: Remote, slowly: <Step>(title: string, step: Promise<Step>) => Promise<Step>) => Promise<Result>,
): Promise<Result> {
  const { remote, stop } = startWorker();
  try {
    return await job(remote, (title, step) => withProgress(title, step, stop));
  } finally {
    stop();
  }
}

/** Cancel must end the command and remove its copies, which ending the worker would not. */
export async function stoppable<Result>(title: string, work: Promise<Result>, remote: Remote): Promise<Result> {
  let isCancelled = false;
  const cancel = (): void => {
    isCancelled = true;
    void remote.stop();
  };
  return withProgress(title, work, cancel).finally(() => {
    if (isCancelled) throw new vscode.CancellationError();
  });
}
