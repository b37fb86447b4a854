import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { commit, startEditing, stopEditing } from "./actions";
import { chordOf, claim } from "./keyboard";
import { inTurn } from "./navigation";
import { type Editing, state } from "./store";

/** The field that takes the place of a name, a value or a component while it is edited. */
export function CellEditor({ editing }: { editing: Editing }): JSX.Element {
  const { row, target, detail } = editing;
  const ref = useRef<HTMLInputElement & HTMLTextAreaElement>(null);
  const isLines = detail.editor === "lines";
  useLayoutEffect(() => {
    if (!ref.current) return;
    ref.current.value = detail.text ?? "";
    ref.current.focus();
    if (!isLines) ref.current.select();
  }, [editing]);

  const finish = (): Promise<unknown> => {
    const text = ref.current?.value;
    return inTurn(() => text === undefined || commit(editing, text));
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    const chord = chordOf(event);
    const next = typeof target === "number" && chord.endsWith("Tab") ? target + (event.shiftKey ? -1 : 1) : -1;
    const movesOn = row.parts?.[next] !== undefined;
    if (event.isComposing || (chord !== "Escape" && chord !== (isLines ? "Ctrl+Enter" : "Enter") && !movesOn)) return;
    claim(event);
    if (chord === "Escape") stopEditing();
    else void finish();
    if (movesOn) void inTurn(() => state.editing || !state.selected || startEditing(state.selected.row, next));
  };
  const label =
    target === "name"
      ? `Name of ${row.name}`
      : `Value of ${row.name}${target === "value" ? "" : ` ${row.parts?.[target].name}`}`;
  const props = {
    ref,
    class: "cell-editor",
    "aria-label": label,
    "aria-invalid": state.message?.isError,
    spellcheck: false,
    onKeyDown,
    onBlur: finish,
  };
  if (isLines) return <textarea {...props} rows={8} />;
  return (
    <>
      <input {...props} type="text" list={detail.choices && "choices"} />
      {detail.choices && (
        <datalist id="choices">
          {detail.choices.map((choice) => (
            <option key={choice} value={choice} />
          ))}
        </datalist>
      )}
    </>
  );
}
