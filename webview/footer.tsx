import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import type { Row } from "../src/extension/protocol";
import { ask, commit } from "./actions";
import { CellEditor } from "./cell-editor";
import { ResetLinks } from "./header";
import { host } from "./host";
import { SeverityIcon } from "./icon";
import { inTurn } from "./navigation";
import { type Editing, state } from "./store";
import { Button, Link } from "./toolkit";

/** Below the tree: whatever does not fit in the selected row. */
export function Footer(): JSX.Element {
  const { editing, selected, message, page } = state;
  const row = selected?.row;
  const problem = message
    ? { severity: message.isError ? ("error" as const) : ("info" as const), message: message.text }
    : row?.problem;
  return (
    <footer>
      {editing?.detail.editor === "lines" ? (
        <div class="pane lines">
          <CellEditor editing={editing} />
          <p class="about">Ctrl+Enter applies the text, and Escape cancels.</p>
        </div>
      ) : (
        row?.hasPicture &&
        row.change?.kind !== "removed" && <PicturePane key={row.path} row={row} revision={page.revision} />
      )}
      {editing?.detail.choices ? (
        <Choices editing={editing} />
      ) : (
        row?.entity && <EntityPane row={row} {...row.entity} />
      )}
      <div role="alert">
        {problem && (
          <p class={`message ${problem.severity}`}>
            <SeverityIcon severity={problem.severity} /> <span>{problem.message}</span>
          </p>
        )}
      </div>
      <p class="path">{row?.path || "/"}</p>
    </footer>
  );
}

/** A field's own list shows only what matches its text, and so hides the other values. */
function Choices({ editing }: { editing: Editing }): JSX.Element {
  const keepFocus = (event: Event): void => event.preventDefault();
  return (
    <fieldset class="pane choices" aria-label="Values" onMouseDown={keepFocus}>
      {editing.detail.choices?.map((choice) => (
        <Link key={choice} onClick={() => inTurn(() => commit(editing, choice))}>
          {choice}
        </Link>
      ))}
    </fieldset>
  );
}

function EntityPane({ row, id, initial, saved, current }: { row: Row } & NonNullable<Row["entity"]>): JSX.Element {
  const states = Object.entries({ Initial: initial, Saved: saved, Current: current });
  return (
    <div class="pane states">
      <dl>
        {states.map(
          ([name, text]) =>
            text !== undefined && (
              <div key={name}>
                <dt class="about">{name}</dt> <dd>{text}</dd>
              </div>
            ),
        )}
      </dl>
      {!state.status?.readOnly && <ResetLinks what={id} path={row.path} hasInitial={initial !== undefined} />}
    </div>
  );
}

function PicturePane({ row, revision }: { row: Row; revision: number }): JSX.Element {
  const [source, setSource] = useState<string>();
  const [size, setSize] = useState("");
  useEffect(() => void host.detail(row.path).then(({ picture }) => setSource(picture)), [revision]);
  return (
    <div class="pane picture">
      {source && (
        <img
          src={source}
          alt={row.name}
          onLoad={({ currentTarget }) => setSize(`${currentTarget.naturalWidth} × ${currentTarget.naturalHeight}`)}
        />
      )}
      <div>
        <p class="about">{[size, row.hint].filter(Boolean).join(", ")}</p>
        <div class="buttons">
          <Button secondary onClick={() => ask("exportPicture", row.path)}>
            Export…
          </Button>
          {!state.status?.readOnly && (
            <Button secondary onClick={() => ask("replacePicture", row.path)}>
              Replace…
            </Button>
          )}
        </div>
      </div>
    </div>
  );
}
