import type { Row, RowAction } from "../src/extension/protocol";
import { ask, perform } from "./actions";
import { expand, inTurn, rowsInView, select, selectParent } from "./navigation";
import { state } from "./store";

/** `Ctrl+Shift+C`, with Cmd counted as Ctrl. */
export function chordOf({ ctrlKey, metaKey, altKey, shiftKey, key }: KeyboardEvent): string {
  return [
    (ctrlKey || metaKey) && "Ctrl",
    altKey && "Alt",
    shiftKey && "Shift",
    key.length === 1 ? key.toUpperCase() : key,
  ]
    .filter(Boolean)
    .join("+");
}

/** Keeps a key from VS Code, which sees every key that reaches the window. */
export function claim(event: KeyboardEvent): void {
  event.preventDefault();
  event.stopPropagation();
}

const SHORTCUTS: Record<string, RowAction> = {
  F2: "rename",
  Delete: "remove",
  "Ctrl+Backspace": "remove",
  Insert: "add",
  "Ctrl+Enter": "add",
  "Ctrl+D": "duplicate",
  "Alt+ArrowUp": "moveUp",
  "Alt+ArrowDown": "moveDown",
  "Ctrl+C": "copyValue",
  "Ctrl+V": "paste",
  "Ctrl+Alt+C": "copyPath",
};

const activate = (row: Row): unknown => (row.expanded === undefined ? perform("edit") : expand(row, !row.expanded));

const MOVES: Record<string, (row: Row, index: number) => unknown> = {
  ArrowDown: (_, index) => select(index + 1),
  ArrowUp: (_, index) => select(index - 1),
  PageDown: (_, index) => select(index + rowsInView() - 1),
  PageUp: (_, index) => select(index - rowsInView() + 1),
  Home: () => select(0),
  End: () => select(Infinity),
  ArrowRight: (row, index) => (row.expanded ? select(index + 1) : row.expanded === false && expand(row, true)),
  ArrowLeft: (row, index) => (row.expanded ? expand(row, false) : selectParent(row, index)),
  Enter: activate,
  " ": (row) => (row.look === "bool" || row.expanded !== undefined) && activate(row),
};

const TYPE_AHEAD_MILLISECONDS = 700;
let typed = { text: "", at: 0 };

function typeAhead(letter: string, index: number): unknown {
  typed = {
    text: (Date.now() - typed.at < TYPE_AHEAD_MILLISECONDS ? typed.text : "") + letter.toLowerCase(),
    at: Date.now(),
  };
  const { first, rows } = state.page;
  const matches = rows.flatMap(({ name }, offset) =>
    [name, name.replace(/^[^\p{L}\p{N}]+/u, "")].some((each) => each.toLowerCase().startsWith(typed.text))
      ? [first + offset]
      : [],
  );
  const next = matches.find((match) => match >= index + Number(typed.text.length === 1)) ?? matches[0];
  return next === undefined || select(next);
}

export function onTreeKey(event: KeyboardEvent): void {
  if (event.target !== event.currentTarget) return;
  const chord = chordOf(event);
  const isLetter = /^(Shift\+)?\S$/.test(chord);
  if (!(chord in SHORTCUTS) && !(chord in MOVES) && !isLetter) return;
  claim(event);
  const move = ({ row, index }: { row: Row; index: number }): unknown =>
    isLetter ? typeAhead(event.key, index) : MOVES[chord](row, index);
  if (chord in SHORTCUTS) perform(SHORTCUTS[chord]);
  else void inTurn(() => state.selected && move(state.selected));
}

/** Keys that work anywhere in the view. */
export function onViewKey(event: KeyboardEvent): void {
  const chord = chordOf(event);
  const isInField = event
    .composedPath()
    .some((target) => target instanceof HTMLInputElement || target instanceof HTMLTextAreaElement);
  // VS Code would undo the document and leave the typing.
  if (isInField && /^Ctrl\+(Shift\+)?[ZY]$/.test(chord)) event.stopPropagation();
  const action = ({ "Ctrl+F": "find", "Ctrl+G": "goToPath" } as const)[chord];
  if (action) {
    claim(event);
    perform(action);
  }
  if (chord === "Ctrl+S") {
    // What was typed last may still be on its way, and belongs in the file.
    claim(event);
    if (state.editing && document.activeElement instanceof HTMLElement) document.activeElement.blur();
    void inTurn(() => state.editing || ask("save"));
  }
}
