import type { ComponentChildren, JSX } from "preact";
import { useState } from "preact/hooks";
import { apply, stopEditing } from "./actions";
import { claim } from "./keyboard";
import { focusTree, inTurn, reveal } from "./navigation";
import { type State, state, update } from "./store";
import { Button, Choice, Field } from "./toolkit";

interface FormProps {
  title: string;
  submitLabel: string;
  onSubmit(): unknown;
  children: ComponentChildren;
}

function Form({ title, submitLabel, onSubmit, children }: FormProps): JSX.Element {
  const submit = (): void => void inTurn(onSubmit);
  const onKeyDown = (event: KeyboardEvent): void => {
    const isInField = event.composedPath().some((target) => target instanceof HTMLInputElement);
    if (event.key !== "Escape" && !(event.key === "Enter" && isInField)) return;
    claim(event);
    if (event.key === "Escape") stopEditing();
    else submit();
  };
  return (
    <fieldset class="form" onKeyDownCapture={onKeyDown}>
      <legend>{title}</legend>
      {children}
      <div class="buttons">
        <Button onClick={submit}>{submitLabel}</Button>
        <Button secondary onClick={stopEditing}>
          Cancel
        </Button>
      </div>
    </fieldset>
  );
}

const OTHER_MEMBER = "(another name)";

export function AddForm({ path, additions: { needsName, types, members } }: NonNullable<State["adding"]>): JSX.Element {
  const [member, setMember] = useState<(typeof members)[number] | undefined>(members[0]);
  const [name, setName] = useState("");
  const [type, setType] = useState(types[0]);
  const [text, setText] = useState(member?.json ?? type.initial);
  const submit = (): Promise<void> => {
    if (member) return apply({ kind: "add", path, name: member.name, text });
    if (!type.isDeclared) return apply({ kind: "add", path, name, type: type.name, text });
    return apply({ kind: "add", path, name, text: type.isText ? JSON.stringify(text) : text });
  };
  const chooseType = (chosen: string): void => {
    const next = types.find((each) => each.name === chosen) ?? type;
    if (text === type.initial) setText(next.initial);
    setType(next);
  };
  const chooseMember = (chosen: string): void => {
    const next = members.find((each) => each.name === chosen);
    setMember(next);
    setText(next?.json ?? type.initial);
  };
  return (
    <Form title={`Add to ${path || "the top level"}`} submitLabel="Add" onSubmit={submit}>
      {members.length > 0 && (
        <Choice
          label="Member"
          options={[...members.map((each) => each.name), OTHER_MEMBER]}
          value={member?.name ?? OTHER_MEMBER}
          onChange={chooseMember}
        />
      )}
      {needsName && !member && <Field label="Key" value={name} onInput={setName} takesFocus />}
      {!member && (
        <Choice label="Type" options={types.map((each) => each.name)} value={type.name} onChange={chooseType} />
      )}
      <Field label="Value" value={text} onInput={setText} takesFocus={!needsName || !!member} />
    </Form>
  );
}

export function PathForm(): JSX.Element {
  const [path, setPath] = useState(state.selected?.row.path ?? "/");
  const go = async (): Promise<void> => {
    const wanted = path.trim().replace(/^(?!\/)/, "/");
    const reached = await reveal(wanted);
    const isShort = reached.split("/").length < wanted.split("/").length && !state.selected?.row.parts;
    update({
      prompt: undefined,
      message: isShort
        ? { text: `There is nothing at ${wanted}. The nearest is ${reached || "the top level"}.`, isError: true }
        : undefined,
    });
    focusTree();
  };
  return (
    <Form title="Go to Path" submitLabel="Go" onSubmit={go}>
      <Field label="Path" hideLabel placeholder="/body/hero/name" value={path} onInput={setPath} takesFocus />
    </Form>
  );
}
