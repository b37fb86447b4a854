import type { JSX } from "preact";
import type { ViewStatus } from "../src/extension/protocol";
import { ask } from "./actions";
import { Icon } from "./icon";
import { remediesFor } from "./remedies";
import { Button, Link, Spinner } from "./toolkit";

export function Opening(): JSX.Element {
  return (
    <main class="unopened delayed">
      <Spinner label="Opening" />
      <h1>Opening the save…</h1>
      <div class="buttons">
        <Button secondary onClick={() => ask("close")}>
          Cancel
        </Button>
      </div>
    </main>
  );
}

/** Why a file cannot be shown, and the ways on from there. */
export function Unopened({ status }: { status: ViewStatus }): JSX.Element {
  const { name, failure, format, size, game, keyMayHelp, problems } = status;
  return (
    <main class="unopened">
      <Icon name={keyMayHelp ? "lock" : "error"} tone={keyMayHelp ? "warning" : "bad"} />
      <h1>{keyMayHelp ? `${name} needs a key` : `${name} cannot be opened as a save`}</h1>
      <p class="about">{[format, size, failure?.place && `at ${failure.place}`].filter(Boolean).join(" · ")}</p>
      <p role="alert">
        {failure?.reason} {failure?.remedy}
      </p>
      {problems.map(({ message }) => (
        <p key={message}>{message}</p>
      ))}
      {status.findings.map((finding) => (
        <p class="finding" key={finding}>
          {finding}
        </p>
      ))}
      <p class="about">{game.tone === "bad" && `${game.words}. `}The file has not been changed.</p>
      <div class="buttons">
        {remediesFor(status).map(([action, label], index) => (
          <Button key={action} secondary={index > 0} onClick={() => ask(action)}>
            {label}
          </Button>
        ))}
      </div>
      <p class="links">
        <Link onClick={() => ask("copyReport")}>Copy Report</Link>
        {!status.readOnly && <Link onClick={() => ask("restoreFromHistory")}>Restore from History…</Link>}
        <Link onClick={() => ask("reopenAsText")}>Reopen as Text</Link>
        <Link onClick={() => ask("reopenAsHex")}>Reopen as Hex</Link>
      </p>
    </main>
  );
}
