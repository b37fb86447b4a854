import type * as vscode from "vscode";
import type { Comparisons } from "./comparisons";
import type { Recorder } from "./recovery/recorder";
import type { Saves } from "./saves";
import type { Library } from "./saves-view/library";

/** What commands and views share. */
export interface Services {
  context: vscode.ExtensionContext;
  saves: Saves;
  comparisons: Comparisons;
  library: Library;
  recorder: Recorder;
}
