import * as vscode from "vscode";
import { answered } from "../messages";
import type { OpenSave } from "../open-save";
import type { EditResult } from "../protocol";

export async function exportPicture(save: OpenSave, path: string): Promise<void> {
  const picture = await save.remote.picture(path);
  if (!picture) throw new Error("This value holds no PNG or JPEG.");
  const defaultUri = vscode.Uri.file(`${save.uri.fsPath}.${picture.extension}`);
  const target = await answered(vscode.window.showSaveDialog({ title: "Export Picture", defaultUri }));
  await vscode.workspace.fs.writeFile(target, picture.bytes);
}

export async function replacePicture(save: OpenSave, path: string): Promise<EditResult> {
  const options = {
    title: "Replace Picture",
    filters: { Pictures: ["png", "jpg", "jpeg"] },
    defaultUri: vscode.Uri.joinPath(save.uri, ".."),
  };
  const [file] = await answered(vscode.window.showOpenDialog(options));
  return save.edit({
    kind: "picture",
    path,
    base64: Buffer.from(await vscode.workspace.fs.readFile(file)).toString("base64"),
  });
}
