import type { JSX } from "preact";
import type { Row, RowAction } from "../src/extension/protocol";
import { apply, checkWritable, perform, startEditing } from "./actions";
import { CellEditor } from "./cell-editor";
import { Icon, SeverityIcon } from "./icon";
import { expand, inTurn, ROW_HEIGHT, select } from "./navigation";
import { Marked } from "./search";
import { type Editing, state } from "./store";

const INDENT = 14;
/** Deeper rows stop moving right, or their names would leave the screen. */
const MAX_INDENTED_DEPTH = 16;
const CHANGE_MARKS = {
  replaced: ["M", "Changed"],
  added: ["A", "Added"],
  removed: ["D", "Removed"],
  reordered: ["R", "Reordered"],
  inside: ["•", "Holds changes"],
};
const HOVER_ACTIONS: [RowAction & Row["can"][number], string, string][] = [
  ["revert", "discard", "Revert Change"],
  ["add", "add", "Add Entry"],
  ["remove", "trash", "Remove"],
];

/** Tells VS Code which items of the native context menu apply. */
export function menuContext(row: Row | undefined): string {
  const abilities = state.status?.readOnly ? row?.can.filter((ability) => ability === "copy") : row?.can;
  const flags = (abilities ?? []).map((ability) => [`savewright.${ability}`, true]);
  return JSON.stringify({
    webviewSection: "row",
    preventDefaultContextMenuItems: true,
    "savewright.picture": !!row?.hasPicture,
    ...Object.fromEntries(flags),
  });
}

export const rowElementId = (index: number): string => `row-${index}`;

export function RowView({ row, index }: { row: Row; index: number }): JSX.Element {
  const editing = state.editing?.row.id === row.id ? state.editing : undefined;
  const isSelected = state.selected?.row.id === row.id;
  const [mark, markTitle] = row.change ? CHANGE_MARKS[row.change.kind] : [];
  const isOnControl = (event: Event): boolean => (event.target as Element).closest("input, textarea, button") !== null;
  const onClick = (event: MouseEvent): void => {
    if (isOnControl(event)) return;
    const part = (event.target as Element).closest<HTMLElement>("[data-edits]")?.dataset.edits;
    if (part && row.can.includes("edit") && !state.status?.readOnly)
      void inTurn(() => state.editing || startEditing(row, part === "value" ? part : Number(part)));
    else if (row.expanded !== undefined) void inTurn(() => expand(row, !row.expanded));
  };
  return (
    // biome-ignore lint/a11y/useKeyWithClickEvents lint/a11y/useFocusableInteractive: the tree has the focus and the keys, and points here with aria-activedescendant
    <div
      id={rowElementId(index)}
      class={`row ${row.change?.kind ?? ""}`}
      style={{ top: `${index * ROW_HEIGHT}px` }}
      role="treeitem"
      aria-level={row.depth + 1}
      aria-posinset={row.position}
      aria-setsize={row.siblings}
      aria-expanded={row.expanded}
      aria-selected={isSelected}
      data-path={row.id}
      data-vscode-context={
        editing ? '{"webviewSection": "field", "preventDefaultContextMenuItems": false}' : menuContext(row)
      }
      onMouseDown={() => isSelected || inTurn(() => select(index))}
      onClick={onClick}
      onDblClick={(event) =>
        row.expanded === undefined && row.look !== "bool" && !isOnControl(event) && !editing && perform("edit")
      }
    >
      <span class="change-mark" role="img" title={markTitle} aria-label={markTitle} aria-hidden={!mark}>
        {mark}
      </span>
      <span
        class="name"
        style={{ paddingLeft: `${Math.min(row.depth, MAX_INDENTED_DEPTH) * INDENT}px` }}
        title={row.path}
      >
        <Icon name={row.expanded === undefined ? "blank" : row.expanded ? "chevron-down" : "chevron-right"} />
        {editing?.target === "name" ? (
          <CellEditor editing={editing} />
        ) : (
          <span class={`key ${row.look}`}>
            <Marked text={row.name} /> {row.label && <span class="label">{row.label}</span>}
          </span>
        )}
      </span>
      <span class="content">
        {row.problem && <SeverityIcon severity={row.problem.severity} label={row.problem.message} />}
        <ValueView row={row} editing={editing} />
        {row.change?.old !== undefined && <span class="old">was {row.change.old}</span>}
        {row.hint && !editing && <span class="hint">{row.hint}</span>}
      </span>
      <span class="actions">
        {HOVER_ACTIONS.filter(([action]) => row.can.includes(action) && !state.status?.readOnly).map(
          ([action, icon, label]) => (
            <button
              type="button"
              key={action}
              tabIndex={-1}
              title={label}
              aria-label={label}
              onClick={() => perform(action)}
            >
              <Icon name={icon} />
            </button>
          ),
        )}
      </span>
      <span class="type" title={row.type}>
        {row.type}
      </span>
    </div>
  );
}

function ValueView({ row, editing }: { row: Row; editing?: Editing }): JSX.Element | null {
  if (editing?.target === "value" && editing.detail.editor !== "lines") return <CellEditor editing={editing} />;
  if (row.look === "branch" || row.look === "range")
    return row.expanded || !row.text ? null : <span class="preview">{row.text}</span>;
  if (row.look === "bool") {
    return (
      <span class="value bool">
        <input
          type="checkbox"
          tabIndex={-1}
          aria-label={row.name}
          checked={row.text === "true"}
          onClick={(event) => toggle(event)}
        />
        <Marked text={row.text} />
      </span>
    );
  }
  if (!row.parts) {
    return (
      <span class={`value ${row.look}`} data-edits="value">
        <Marked text={row.text} />
      </span>
    );
  }
  return (
    <span class="parts">
      {row.color && <Swatch path={row.path} color={row.color} />}
      {row.parts.map(({ name, text }, index) => (
        <span class="part" key={name} data-edits={index}>
          <span class="part-name">{name}</span>{" "}
          {editing?.target === index ? (
            <CellEditor editing={editing} />
          ) : (
            <span class="value number">
              <Marked text={text} />
            </span>
          )}
        </span>
      ))}
    </span>
  );
}

/** The box shows the save's value, so it changes only once the edit has been taken. */
function toggle(event: Event): void {
  event.preventDefault();
  perform("edit");
}

function Swatch({ path, color }: { path: string; color: NonNullable<Row["color"]> }): JSX.Element {
  const pick = (hex: string): unknown =>
    inTurn(() => {
      checkWritable();
      return apply({ kind: "color", path, hex });
    });
  return (
    <span class="swatch">
      <input
        type="color"
        tabIndex={-1}
        aria-label="Pick a colour"
        value={color.hex}
        style={{ opacity: color.alpha }}
        onChange={(event) => pick(event.currentTarget.value)}
      />
    </span>
  );
}
