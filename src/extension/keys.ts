import * as vscode from "vscode";
import type { NamedKey } from "../session/source";
import { answered } from "./messages";

const STORAGE_NAME = "keys";

/** The user's keys and passwords. One is stored once it has opened or verified a save; until then it is only in memory. */
export class KeyRing {
  private readonly changes = new vscode.EventEmitter<void>();
  readonly onDidChange = this.changes.event;

  constructor(private readonly secrets: vscode.SecretStorage) {}

  async all(): Promise<NamedKey[]> {
    return JSON.parse((await this.secrets.get(STORAGE_NAME)) ?? "[]");
  }

  /** Asks for the key of a save, first offering the one that was `found` in the project. */
  async ask(fileName: string, found?: NamedKey): Promise<NamedKey> {
    const title = `Key for ${fileName}`;
    return (found && (await this.pick(title, [], [found]))) ?? this.typeIn(title);
  }

  /** Asks for the key of another build than the one whose keys are `inUse`. A new one gets a name. */
  async askForBuild(inUse: NamedKey[], found: NamedKey[]): Promise<NamedKey> {
    const title = "Key of the other build";
    const except = (keys: NamedKey[], others: NamedKey[]): NamedKey[] =>
      keys.filter(({ secret }) => !others.some((other) => other.secret === secret));
    const stored = await this.all();
    const picked = await this.pick(title, except(stored, inUse), except(found, [...stored, ...inUse]));
    if (picked) return picked;
    const key = await this.typeIn(title);
    return { ...key, name: await this.askName(key) };
  }

  /** Undefined if the user would rather type one. */
  private async pick(title: string, stored: NamedKey[], found: NamedKey[]): Promise<NamedKey | undefined> {
    if (stored.length + found.length === 0) return undefined;
    const items: (vscode.QuickPickItem & { key?: NamedKey })[] = [
      ...stored.map((key) => ({ label: key.name, key })),
      ...found.map((key) => ({ label: key.name, description: "found in the project", key })),
      { label: "Type a key…" },
    ];
    const placeHolder = "The key is kept in VS Code's secret storage, and nowhere else";
    return (await answered(vscode.window.showQuickPick(items, { title, placeHolder, ignoreFocusOut: true }))).key;
  }

  private async typeIn(title: string): Promise<NamedKey> {
    const secret = await answered(
      vscode.window.showInputBox({
        title,
        prompt: "Enter the game's key or password. Once it verifies a save, it is kept in VS Code's secret storage.",
        password: true,
        ignoreFocusOut: true,
      }),
    );
    const names = new Set((await this.all()).map(({ name }) => name));
    const stem = vscode.workspace.name ?? "Key";
    let name = stem;
    for (let number = 2; names.has(name); number++) name = `${stem} ${number}`;
    return { name, secret };
  }

  private async askName({ name }: NamedKey): Promise<string> {
    return (await answered(vscode.window.showInputBox({ title: "Name of the key", value: name }))) || name;
  }

  async remember(key: NamedKey): Promise<void> {
    const keys = await this.all();
    if (!keys.some(({ secret }) => secret === key.secret)) await this.store([key, ...keys]);
  }

  async manage(): Promise<void> {
    const keys = await this.all();
    const items = keys.map((key) => ({ label: key.name, description: key.format, key }));
    const placeHolder = keys.length
      ? "Choose a key to rename or forget"
      : "No keys are stored. A save that needs one asks for it.";
    const { key } = await answered(vscode.window.showQuickPick(items, { title: "Savewright: Keys", placeHolder }));
    const action = await answered(vscode.window.showQuickPick(["Rename", "Forget"], { title: key.name }));
    if (action === "Rename") key.name = await this.askName(key);
    await this.store(keys.filter((other) => other !== key || action === "Rename"));
  }

  private async store(keys: NamedKey[]): Promise<void> {
    await this.secrets.store(STORAGE_NAME, JSON.stringify(keys));
    this.changes.fire();
  }
}
