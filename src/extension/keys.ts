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

  async ask(fileName: string): Promise<NamedKey> {
    const secret = await answered(
      vscode.window.showInputBox({
        title: `Key for ${fileName}`,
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
    if (action === "Rename")
      key.name =
        (await answered(vscode.window.showInputBox({ title: "Name of the key", value: key.name }))) || key.name;
    await this.store(keys.filter((other) => other !== key || action === "Rename"));
  }

  private async store(keys: NamedKey[]): Promise<void> {
    await this.secrets.store(STORAGE_NAME, JSON.stringify(keys));
    this.changes.fire();
  }
}
