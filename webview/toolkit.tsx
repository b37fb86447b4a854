// The toolkit is archived, so this is the only module that knows it.
import {
  provideVSCodeDesignSystem,
  vsCodeButton,
  vsCodeDropdown,
  vsCodeOption,
  vsCodeProgressRing,
  vsCodeTextField,
} from "@vscode/webview-ui-toolkit";
import { type ComponentChildren, h, type JSX } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { Icon } from "./icon";

provideVSCodeDesignSystem().register(
  vsCodeButton(),
  vsCodeDropdown(),
  vsCodeOption(),
  vsCodeProgressRing(),
  vsCodeTextField(),
);

interface ButtonProps {
  onClick(): void;
  children: ComponentChildren;
  secondary?: boolean;
}

export function Button({ onClick, children, secondary }: ButtonProps): JSX.Element {
  return h("vscode-button", { onClick, appearance: secondary ? "secondary" : "primary" }, children);
}

interface ToolProps {
  icon: string;
  label: string;
  onClick(): void;
  /** Shown beside the icon where there is room. */
  text?: string;
  pressed?: boolean;
  disabled?: boolean;
}

export function Tool({ icon, label, text, pressed, disabled, onClick }: ToolProps): JSX.Element {
  // The label comes first: an icon button that has none when its appearance is set calls itself "Icon Button".
  const attributes = {
    "aria-label": label,
    "aria-pressed": pressed,
    appearance: "icon",
    class: pressed ? "tool pressed" : "tool",
    title: label,
  };
  return h(
    "vscode-button",
    { ...attributes, disabled: disabled ?? false, onClick: () => disabled || onClick() },
    <Icon name={icon} />,
    text && <div class="tool-text">{text}</div>,
  );
}

interface FieldProps {
  label: string;
  value: string;
  onInput(value: string): void;
  id?: string;
  placeholder?: string;
  hideLabel?: boolean;
  takesFocus?: boolean;
  onKeyDown?(event: KeyboardEvent): void;
}

export function Field({ label, hideLabel, takesFocus, onInput, ...rest }: FieldProps): JSX.Element {
  const ref = useRef<HTMLElement>(null);
  useEffect(() => {
    // The element builds its own input a frame after it is attached.
    if (takesFocus) requestAnimationFrame(() => ref.current?.focus());
  }, [takesFocus]);
  const props = {
    ...rest,
    ref,
    class: hideLabel ? "field unlabelled" : "field",
    onInput: (event: Event) => onInput((event.target as HTMLInputElement).value),
  };
  return h("vscode-text-field", props as object, label);
}

interface ChoiceProps {
  label: string;
  options: string[];
  value: string;
  onChange(value: string): void;
}

export function Choice({ label, options, value, onChange }: ChoiceProps): JSX.Element {
  return (
    <div class="choice">
      <span aria-hidden="true">{label}</span>
      {h(
        "vscode-dropdown",
        {
          "aria-label": label,
          position: "below",
          onChange: (event: Event) => onChange((event.target as HTMLSelectElement).value),
        },
        options.map((option) => h("vscode-option", { key: option, value: option, selected: option === value }, option)),
      )}
    </div>
  );
}

export function Spinner({ label }: { label: string }): JSX.Element {
  return h("vscode-progress-ring", { title: label });
}

export function Link({ onClick, children }: { onClick(): void; children: ComponentChildren }): JSX.Element {
  return (
    <button type="button" class="link" onClick={onClick}>
      {children}
    </button>
  );
}
