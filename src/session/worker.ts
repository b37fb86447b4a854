import { type MessagePort, parentPort } from "node:worker_threads";
import { createBirpc } from "birpc";
import { withPlainError } from "./channel";
import { type DocumentApi, documentApi } from "./document-api";
import { type JobsApi, jobsApi } from "./jobs";
import type { Status } from "./view";

export type WorkerApi = DocumentApi & JobsApi;

export interface WorkerEvents {
  changed(status: Status): void;
  recorded(): void;
}

const port = parentPort as MessagePort;
const host = createBirpc<WorkerEvents, WorkerApi>(
  { ...documentApi((status): void => void host.changed(status)), ...jobsApi((): void => void host.recorded()) },
  {
    post: (message) => port.postMessage(message),
    on: (listener) => void port.on("message", listener),
    serialize: withPlainError,
    eventNames: ["changed", "recorded"],
    timeout: -1,
  },
);
