import type * as vscode from "vscode";
import type { Comparisons } from "./comparisons";
import type { Saves } from "./saves";

/** What commands and views share. */
export interface Services {
  context: vscode.ExtensionContext;
  saves: Saves;
  comparisons: Comparisons;
}
