import type { Row } from "../src/extension/protocol";
import { host, messageOf, remember, remembered } from "./host";
import { state, update } from "./store";

export const ROW_HEIGHT = 22;
/** Rows fetched beyond each edge, so that scrolling seldom shows a gap. */
const MARGIN = 40;

let scroller: HTMLElement | null = null;
let queue: Promise<unknown> = Promise.resolve();

export function attachScroller(element: HTMLElement | null): void {
  scroller = element;
}

/** Never takes the focus from the rest of VS Code, where the user may have gone since. */
export function focusTree(): void {
  if (document.hasFocus()) scroller?.focus({ preventScroll: true });
}

/** Gestures take turns, so that quick typing acts on the rows that earlier keys led to. */
export function inTurn(gesture: () => Promise<unknown> | unknown): Promise<unknown> {
  queue = queue.then(gesture).catch((error) => update({ message: { text: messageOf(error), isError: true } }));
  return queue;
}

export function rowsInView(): number {
  return Math.ceil((scroller?.clientHeight || window.innerHeight) / ROW_HEIGHT);
}

const firstInView = (): number => Math.floor((scroller?.scrollTop ?? 0) / ROW_HEIGHT);
export const rowAt = (index: number): Row | undefined => state.page.rows[index - state.page.first];

/** Fetches the rows around `first` again, and finds the selection among them. */
export async function refresh(first = firstInView()): Promise<void> {
  const page = await host.rows(Math.max(0, first - MARGIN), rowsInView() + 2 * MARGIN);
  if (page.rows.length === 0 && page.first > 0) return refresh(page.total - rowsInView());
  let { selected } = state;
  const offset = page.rows.findIndex(({ id }) => id === selected?.row.id);
  // A row that has gone leaves the selection where it was.
  const index = offset >= 0 ? page.first + offset : Math.min(selected?.index ?? 0, page.total - 1);
  const row = page.rows[index - page.first];
  if (row || page.total === 0) selected = row && { index, row };
  update({ page, selected });
}

export function onScroll(): void {
  remember({ scrollTop: scroller?.scrollTop });
  void inTurn(() => {
    const [first, { page }] = [firstInView(), state];
    const isCovered =
      Math.max(0, first - MARGIN / 2) >= page.first &&
      Math.min(page.total, first + rowsInView() + MARGIN / 2) <= page.first + page.rows.length;
    return isCovered || refresh();
  });
}

/** Sets the scroll position once the list has been drawn at its new height. */
async function scrollTo(top: (element: HTMLElement) => number): Promise<void> {
  await new Promise((resolve) => setTimeout(resolve));
  if (scroller) scroller.scrollTop = top(scroller);
}

export async function select(wanted: number): Promise<void> {
  const index = Math.max(0, Math.min(wanted, state.page.total - 1));
  const isFar = !rowAt(index);
  if (isFar) await refresh(index - (rowsInView() >> 1));
  const row = rowAt(index);
  if (!row) return;
  update({ selected: { index, row } });
  remember({ selectedId: row.id });
  const top = index * ROW_HEIGHT;
  await scrollTo(({ scrollTop, clientHeight }) =>
    isFar ? top - clientHeight / 2 : Math.min(top, Math.max(scrollTop, top + ROW_HEIGHT - clientHeight)),
  );
}

export async function expand(row: Row, expanded: boolean): Promise<void> {
  remember({ expanded: await host.expand(row.id, expanded) });
  await refresh();
}

/** Selects the row at `path`, or the nearest above it. Returns its id. */
export async function reveal(path: string): Promise<string> {
  if (state.tab !== "values") showTab("values");
  const { id, index, expanded } = await host.reveal(path);
  if (index < 0 && state.onlyChanges) {
    await filterChanges(false);
    return reveal(path);
  }
  remember({ expanded });
  await refresh();
  await select(index);
  return id;
}

export async function selectParent({ parentId }: Row, index: number): Promise<void> {
  if (parentId === undefined) return;
  for (let above = index - 1; above >= 0; above--) {
    if (!rowAt(above)) await refresh(above - rowsInView());
    if (rowAt(above)?.id === parentId) return select(above);
  }
}

export async function filterChanges(onlyChanges: boolean): Promise<void> {
  remember({ onlyChanges });
  await host.restore(remembered().expanded, onlyChanges);
  update({ onlyChanges });
  await refresh(0);
  await scrollTo(() => 0);
}

export function showTab(tab: "values" | "sizes"): void {
  remember({ tab });
  // A field that is not shown could not say why it holds up a save.
  update({ tab, editing: undefined });
}

/** Puts the tree back as it was before the view was hidden or the window reloaded. */
export async function restoreTree(): Promise<void> {
  const { expanded, scrollTop = 0, selectedId } = remembered();
  remember({ expanded: await host.restore(expanded, state.onlyChanges) });
  await refresh(Math.floor(scrollTop / ROW_HEIGHT));
  const offset = state.page.rows.findIndex(({ id }) => id === selectedId);
  if (offset >= 0) update({ selected: { index: state.page.first + offset, row: state.page.rows[offset] } });
  await scrollTo(() => scrollTop);
}

export function goTo(path: string): void {
  void inTurn(() => reveal(path)).then(focusTree);
}
