import type { JSX } from "preact";
import type { ViewStatus } from "../src/extension/protocol";
import { ask, perform } from "./actions";
import { filterChanges, inTurn, showTab } from "./navigation";
import { Search } from "./search";
import { state } from "./store";
import { Tool } from "./toolkit";

const TABS = { values: "Values", sizes: "Sizes" } as const;

export function Toolbar({ status }: { status: ViewStatus }): JSX.Element {
  const { tab, onlyChanges } = state;
  const { changeCount, readOnly, revision } = status;
  return (
    <nav class="toolbar" aria-label="Tools">
      <div class="tabs">
        {Object.entries(TABS).map(([id, title]) => (
          <button type="button" key={id} aria-pressed={tab === id} onClick={() => showTab(id as keyof typeof TABS)}>
            {title}
          </button>
        ))}
      </div>
      {tab === "values" && <Search revision={revision} />}
      <div class="tools">
        {tab === "values" && (
          <>
            <Tool
              icon="diff-modified"
              label={`Show Only Changes (${changeCount})`}
              text={`Changes (${changeCount})`}
              pressed={onlyChanges}
              onClick={() => inTurn(() => filterChanges(!onlyChanges))}
            />
            <Tool icon="add" label="Add" disabled={!!readOnly} onClick={() => perform("add")} />
            <Tool
              icon="bookmark"
              label="Save Changes as Scenario"
              disabled={!changeCount}
              onClick={() => ask("saveScenario")}
            />
            <Tool icon="play" label="Apply Scenario" disabled={!!readOnly} onClick={() => ask("applyScenario")} />
          </>
        )}
        <Tool icon="git-compare" label="Compare With…" text="Compare" onClick={() => ask("compareWith")} />
        <Tool icon="json" label="Edit as JSON" text="Edit as JSON" onClick={() => ask("editAsJson", "")} />
      </div>
    </nav>
  );
}
