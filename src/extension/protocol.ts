import type { Browsing, Edit, EditResult, Status } from "../session/view";

export type * from "../session/view";

export interface ViewStatus extends Status {
  name: string;
  /** Why the tree cannot be edited just now. */
  readOnly?: string;
  /** It is in a bug report, from which it can be installed. */
  isReported: boolean;
  /** The save that sizes are compared with. */
  baseline?: string;
}

type HostRowAction =
  "editAsJson" | "copyPath" | "copyValue" | "paste" | "pasteInside" | "changeType" | "exportPicture" | "replacePicture";

/** What the webview asks the host to do with VS Code's own interface. `path` is the row that it is about. */
export type HostAction =
  | "save"
  | "enterKey"
  | "sign"
  | "resignForBuild"
  | "convert"
  | "repair"
  | "setUp"
  | "migrateToNext"
  | "migrateToLatest"
  | "migrateToVersion"
  | "compareWith"
  | "compareWithDisk"
  | "reload"
  | "overwrite"
  | "saveScenario"
  | "applyScenario"
  | "restoreFromHistory"
  | "recover"
  | "salvage"
  | "install"
  | "copyReport"
  | "reopenAsText"
  | "reopenAsHex"
  | "close"
  | HostRowAction
  | "pickBaseline";

export interface HostApi extends Browsing {
  /** Undefined while the save is still being opened. */
  status(): ViewStatus | undefined;
  /** Refused when `revision` is stale: the path may name another value by now. */
  edit(edit: Edit, revision: number): EditResult;
  act(action: HostAction, path?: string): EditResult | undefined;
}

/** What a menu or the palette asks the webview to do with a row. */
export type RowAction =
  | "edit"
  | "add"
  | "rename"
  | "remove"
  | "duplicate"
  | "moveUp"
  | "moveDown"
  | "revert"
  | "find"
  | "goToPath"
  | "showSizes"
  | HostRowAction;

export interface ViewApi {
  changed(status: ViewStatus): void;
  perform(action: RowAction): void;
}
