import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import type { Row } from "../src/extension/protocol";
import { ask } from "./actions";
import { CellEditor } from "./cell-editor";
import { host } from "./host";
import { SeverityIcon } from "./icon";
import { state } from "./store";
import { Button } from "./toolkit";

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
          <Button secondary onClick={() => ask("replacePicture", row.path)}>
            Replace…
          </Button>
        </div>
      </div>
    </div>
  );
}
