import type { JSX } from "preact";
import type { Severity, Tone } from "../src/extension/protocol";

export function Icon({ name, tone }: { name: string; tone?: Tone }): JSX.Element {
  return <span class={`codicon codicon-${name}${tone ? ` tone-${tone}` : ""}`} aria-hidden="true" />;
}

const SEVERITY_TONES: Record<Severity, Tone> = { error: "bad", warning: "warning", info: "neutral" };

export function SeverityIcon({ severity, label = severity }: { severity: Severity; label?: string }): JSX.Element {
  return (
    <span class="severity" role="img" aria-label={label} title={label}>
      <Icon name={severity} tone={SEVERITY_TONES[severity]} />
    </span>
  );
}
