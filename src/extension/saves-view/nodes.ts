import * as vscode from "vscode";
import type { Copy } from "../../core/recovery/copy";
import type { Slot } from "../../core/recovery/slot";
import type { SlotFiles } from "../../disk/slots";
import type { Location } from "../../disk/survey";
import type { Moment } from "../../disk/timeline";
import { BUG_REPORT_SCHEME } from "../uris";

/** A row of the Saves view. `resourceUri` is the file that a command on it is about. */
export type Node = { location: Location; resourceUri: vscode.Uri } & (
  | { kind: "location" | "history" | "settings" | "other" }
  | { kind: "slot"; files: SlotFiles }
  | { kind: "copy"; slot: Slot; copy: Copy }
  | { kind: "version"; version: Moment & { gist: string }; next?: Moment }
  | { kind: "note"; text: string; isWarning?: boolean }
);

export type NodeOf<Kind extends Node["kind"]> = Node & { kind: Kind };

export function uriIn({ origin }: Location, file: string): vscode.Uri {
  return vscode.Uri.file(file).with({ scheme: origin === "report" ? BUG_REPORT_SCHEME : "file" });
}

export const isNode = (argument: unknown): argument is Node =>
  !!argument && typeof argument === "object" && "location" in argument;
