import { createBirpc } from "birpc";
import type { HostApi, ViewApi } from "../src/extension/protocol";

/** What VS Code keeps for us while the view is hidden, and across a reload. */
export interface Remembered {
  expanded?: string[];
  scrollTop?: number;
  selectedId?: string;
  onlyChanges?: boolean;
  tab?: "values" | "sizes";
}

declare function acquireVsCodeApi(): {
  postMessage(message: unknown): void;
  getState(): Remembered | undefined;
  setState(state: Remembered): void;
};

const vscode = acquireVsCodeApi();

/** Filled in by whoever handles the host's calls. */
export const view = {} as ViewApi;

export const host = createBirpc<HostApi, ViewApi>(view, {
  post: (message) => vscode.postMessage(message),
  on: (listener) => window.addEventListener("message", (event) => listener(event.data)),
  timeout: -1,
});

export const remembered = (): Remembered => vscode.getState() ?? {};

export function remember(changes: Remembered): void {
  vscode.setState({ ...remembered(), ...changes });
}

export const messageOf = (error: unknown): string => (error as Error).message ?? String(error);
