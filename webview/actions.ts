import type { Ability, Edit, EditResult, HostAction, Row, RowAction } from "../src/extension/protocol";
import { host } from "./host";
import { focusTree, inTurn, refresh, reveal, showTab } from "./navigation";
import { type Editing, state, update } from "./store";

async function showResult(result: EditResult | undefined): Promise<void> {
  if (!result) return;
  update({
    editing: undefined,
    adding: undefined,
    message: result.notes.length ? { text: result.notes.join(" "), isError: false } : undefined,
  });
  await (result.path === undefined || state.onlyChanges ? refresh() : reveal(result.path));
  // Unless the user has meanwhile clicked into another field.
  if (document.activeElement === document.body) focusTree();
}

export async function apply(edit: Edit, revision = state.page.revision): Promise<void> {
  await showResult(await host.edit(edit, revision));
}

/** Not in turn with other gestures, since the host may wait for the user. */
export function ask(action: HostAction, path?: string): void {
  void host.act(action, path).then((result) => inTurn(() => showResult(result)));
}

export function checkWritable(): void {
  if (state.status?.readOnly) throw new Error(state.status.readOnly);
}

export async function startEditing(row: Row, target: Editing["target"] = row.parts ? 0 : "value"): Promise<void> {
  checkWritable();
  const { revision } = state.page;
  if (target === "value" && row.look === "bool")
    return apply({ kind: "set", path: row.path, editor: "json", text: String(row.text !== "true") });
  const detail =
    target === "value"
      ? await host.detail(row.path)
      : { editor: "line" as const, text: target === "name" ? await host.keyName(row.path) : row.parts?.[target].text };
  if (
    detail.text === undefined ||
    (target === "value" && row.look === "branch" && detail.text.length > MAX_INLINE_JSON)
  )
    return ask("editAsJson", row.path);
  update({ editing: { row, target, detail, revision }, adding: undefined, message: undefined });
}

const MAX_INLINE_JSON = 200;

export function stopEditing(): void {
  update({ editing: undefined, adding: undefined, prompt: undefined, message: undefined });
  focusTree();
}

export async function commit(editing: Editing, text: string): Promise<void> {
  if (state.editing !== editing) return;
  const { row, target, detail, revision } = editing;
  const { path } = row;
  if (text === detail.text) {
    update({ editing: undefined, message: undefined });
    await new Promise((resolve) => setTimeout(resolve));
    if (document.activeElement === document.body) focusTree();
  } else if (target === "name") await apply({ kind: "rename", path, name: text }, revision);
  else
    await apply(
      target === "value"
        ? { kind: "set", path, editor: detail.editor, text }
        : { kind: "part", path, index: target, text },
      revision,
    );
}

/** The container that Add is about: the selected one, or else the one that holds the selection. */
function containerOf(row: Row | undefined): string {
  if (!row || row.can.includes("add") || row.look === "range") return row?.path ?? "";
  return row.path.slice(0, Math.max(0, row.path.lastIndexOf("/")));
}

async function startAdding(row: Row | undefined): Promise<void> {
  checkWritable();
  const path = containerOf(row);
  update({ adding: { path, additions: await host.additions(path) }, editing: undefined, message: undefined });
}

type Handler = (row: Row) => unknown;
const byHost =
  (action: HostAction): Handler =>
  (row) =>
    ask(action, row.path);

/** For each action on a row, what the row must be able to do, and how it is done. */
const ON_ROW: Record<Exclude<RowAction, keyof typeof ON_VIEW>, [Ability, Handler]> = {
  edit: ["edit", (row) => startEditing(row)],
  rename: ["rename", (row) => startEditing(row, "name")],
  remove: ["remove", ({ path }) => apply({ kind: "remove", path })],
  duplicate: ["duplicate", ({ path }) => apply({ kind: "duplicate", path })],
  moveUp: ["reorder", ({ path }) => apply({ kind: "reorder", path, by: -1 })],
  moveDown: ["reorder", ({ path }) => apply({ kind: "reorder", path, by: 1 })],
  revert: ["revert", ({ path, change }) => apply({ kind: "revert", path, removed: change?.kind === "removed" })],
  changeType: ["retype", byHost("changeType")],
  editAsJson: ["copy", byHost("editAsJson")],
  copyPath: ["copy", byHost("copyPath")],
  copyValue: ["copy", byHost("copyValue")],
  paste: ["edit", byHost("paste")],
  pasteInside: ["add", byHost("pasteInside")],
  exportPicture: ["copy", byHost("exportPicture")],
  replacePicture: ["edit", byHost("replacePicture")],
};

const ON_VIEW = {
  add: () => startAdding(state.selected?.row),
  goToPath: () => update({ prompt: "path", tab: "values" }),
  showSizes: () => showTab("sizes"),
  find() {
    showTab("values");
    setTimeout(() => document.querySelector<HTMLElement>("#search")?.focus());
  },
};

export function perform(action: RowAction): void {
  void inTurn(() => {
    if (action in ON_VIEW) return ON_VIEW[action as keyof typeof ON_VIEW]();
    const [ability, handler] = ON_ROW[action as keyof typeof ON_ROW];
    const row = state.selected?.row;
    return row?.can.includes(ability) ? handler(row) : undefined;
  });
}
