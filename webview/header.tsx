import type { ComponentChildren, JSX } from "preact";
import type { Answer, Card, Tone, ViewStatus } from "../src/extension/protocol";
import { apply, ask } from "./actions";
import { Icon, SeverityIcon } from "./icon";
import { goTo, inTurn } from "./navigation";
import { remediesFor } from "./remedies";
import { Button, Link } from "./toolkit";

const TONE_ICONS: Record<Tone, string> = { good: "pass-filled", warning: "warning", bad: "error", neutral: "info" };
const FORMS = { full: "Full", "changed-only": "Changed-Only" };
/** A few problems are worth seeing unasked; many would push the tree off the screen. */
const OPEN_UP_TO = 3;

export function Header({ status }: { status: ViewStatus }): JSX.Element {
  const { card, format, version, size, checksum, game, keyMayHelp, canSign, canMigrate, readOnly } = status;
  const { entities } = status;
  return (
    <header>
      <div class="identity">
        {card?.thumbnail && <img class="thumbnail" src={card.thumbnail} alt="The save's thumbnail" />}
        <div class="identity-text">
          <div class="title-line">
            <h1>{card?.name || status.name}</h1>
            {card?.badges.map((badge) => (
              <span class="badge" key={badge}>
                {badge}
              </span>
            ))}
            <span class="about">{[format, version, size].filter(Boolean).join(" · ")}</span>
          </div>
          {card && <Facts card={card} />}
        </div>
      </div>
      <div class="answers">
        <Verdict id="checksum" answer={checksum}>
          {keyMayHelp && (
            <Link onClick={() => ask("enterKey")}>{checksum.tone === "bad" ? "Try Another Key…" : "Enter Key…"}</Link>
          )}
          {canSign && !readOnly && <Link onClick={() => ask("sign")}>Sign…</Link>}
        </Verdict>
        <Verdict id="game" answer={game}>
          {canMigrate && !readOnly && (
            <>
              <Link onClick={() => ask("migrateToNext")}>Migrate to Next Version</Link>
              <Link onClick={() => ask("migrateToLatest")}>to Latest</Link>
              <Link onClick={() => ask("migrateToVersion")}>to Version…</Link>
            </>
          )}
          {status.canSetUp && !readOnly && <Link onClick={() => ask("setUp")}>Set Up This Game</Link>}
          {remediesFor(status).map(([action, label]) => (
            <Link key={action} onClick={() => ask(action)}>
              {label}
            </Link>
          ))}
        </Verdict>
        {status.findings.length > 0 && (
          <Verdict id="slot" answer={{ tone: "warning", words: "Other copies", cause: status.findings.join(" ") }}>
            <Link onClick={() => ask("copyReport")}>Copy Report</Link>
          </Verdict>
        )}
      </div>
      {entities && !readOnly && (
        <p class="states">
          <ResetLinks what="All" hasInitial />
          {entities.otherForm && <Link onClick={() => ask("convert")}>Convert to {FORMS[entities.otherForm]}</Link>}
        </p>
      )}
      <Problems problems={status.problems} />
    </header>
  );
}

/** For the entity around `path`, or without one for all. */
export function ResetLinks({
  what,
  path,
  hasInitial,
}: {
  what: string;
  path?: string;
  hasInitial: boolean;
}): JSX.Element {
  const reset = (to: "initial" | "saved") => () => inTurn(() => apply({ kind: "reset", to, path }));
  return (
    <>
      {hasInitial && <Link onClick={reset("initial")}>Reset {what} to Initial</Link>}
      <Link onClick={reset("saved")}>Reset {what} to Saved</Link>
    </>
  );
}

function Facts({ card }: { card: Card }): JSX.Element {
  return (
    <ul class="facts" aria-label="Summary">
      {card.facts.map(({ label, text, path }) => (
        <li key={label}>
          <button type="button" title={path} onClick={() => goTo(path)}>
            <span class="fact-label">{label}</span> {text}
          </button>
        </li>
      ))}
    </ul>
  );
}

function Verdict({ id, answer, children }: { id: string; answer: Answer; children: ComponentChildren }): JSX.Element {
  return (
    <div class="answer" id={id} role="status">
      <Icon name={TONE_ICONS[answer.tone]} tone={answer.tone} />
      <p>
        <strong>{answer.words}</strong> <span class="cause">{answer.cause}</span> {children}
      </p>
    </div>
  );
}

function Problems({ problems }: Pick<ViewStatus, "problems">): JSX.Element | null {
  if (problems.length === 0) return null;
  return (
    <details class="problems" open={problems.length <= OPEN_UP_TO}>
      <summary>{problems.length === 1 ? "1 problem" : `${problems.length} problems`}</summary>
      <ul>
        {problems.map(({ severity, path, place, message }) => (
          <li key={place + message}>
            <SeverityIcon severity={severity} />
            <span>
              {path ? <Link onClick={() => goTo(path)}>{place}</Link> : place} {message}
            </span>
          </li>
        ))}
      </ul>
    </details>
  );
}

export function Banners({ status: { conflict, readOnly, isReported } }: { status: ViewStatus }): JSX.Element {
  return (
    <>
      {conflict && (
        <div class="banner warning" role="alert">
          <Icon name="warning" tone="warning" />
          <p>
            {conflict === "changed"
              ? "The file has changed on disk, and you have unsaved changes."
              : "The file is no longer on disk. Saving writes it again."}
          </p>
          {conflict === "changed" && (
            <div class="buttons">
              <Button onClick={() => ask("compareWithDisk")}>Compare</Button>
              <Button secondary onClick={() => ask("reload")}>
                Reload
              </Button>
              <Button secondary onClick={() => ask("overwrite")}>
                Overwrite
              </Button>
            </div>
          )}
        </div>
      )}
      {readOnly && (
        <div class="banner" role="status">
          <Icon name="lock" />
          <p>{readOnly}</p>
          {isReported && <Button onClick={() => ask("install")}>Install into Game…</Button>}
        </div>
      )}
    </>
  );
}
