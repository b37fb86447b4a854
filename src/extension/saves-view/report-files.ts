import * as vscode from "vscode";
import { BUG_REPORT_SCHEME } from "../uris";
import type { Library } from "./library";

const readOnly = (): never => {
  throw vscode.FileSystemError.NoPermissions("A bug report is read-only. Install the save, or use Save As.");
};

/** Lets VS Code open the files of a bug report where they are, inside a zip too, and write none. */
export function registerReportFiles(library: Library): vscode.Disposable {
  const provider: vscode.FileSystemProvider = {
    onDidChangeFile: new vscode.EventEmitter<vscode.FileChangeEvent[]>().event,
    watch: () => new vscode.Disposable(() => undefined),
    async stat(uri) {
      const size = await library.remote.sizeOfFile(uri.fsPath);
      if (size === undefined) throw vscode.FileSystemError.FileNotFound(uri);
      return { type: vscode.FileType.File, ctime: 0, mtime: 0, size };
    },
    readFile: (uri) => library.remote.readFile(uri.fsPath),
    readDirectory: async (uri) => (await library.namesIn(uri.fsPath)).map((name) => [name, vscode.FileType.File]),
    createDirectory: readOnly,
    writeFile: readOnly,
    delete: readOnly,
    rename: readOnly,
  };
  return vscode.workspace.registerFileSystemProvider(BUG_REPORT_SCHEME, provider, {
    isReadonly: true,
    isCaseSensitive: true,
  });
}
