import { useEffect, useState } from "preact/hooks";
import type { Additions, Detail, Page, Row, ViewStatus } from "../src/extension/protocol";
import { remembered } from "./host";

/** An open field in a row. `revision` is the one that its text came from. */
export interface Editing {
  row: Row;
  target: "value" | "name" | number;
  detail: Detail;
  revision: number;
}

export interface State {
  status?: ViewStatus;
  page: Page;
  /** The row is kept, since it may have scrolled out of the page. */
  selected?: { index: number; row: Row };
  editing?: Editing;
  adding?: { path: string; additions: Additions };
  prompt?: "path";
  message?: { text: string; isError: boolean };
  onlyChanges: boolean;
  query: string;
  tab: "values" | "sizes";
}

export const state: State = {
  page: { revision: 0, total: 0, first: 0, rows: [] },
  onlyChanges: remembered().onlyChanges ?? false,
  query: "",
  tab: remembered().tab ?? "values",
};

let rerender = (): void => undefined;

export function update(changes: Partial<State>): void {
  Object.assign(state, changes);
  rerender();
}

/** For the root component: everything below it is drawn again on each update. */
export function useStore(): void {
  const [, setCount] = useState(0);
  rerender = () => setCount((count) => count + 1);
  useEffect(rerender, []);
}
