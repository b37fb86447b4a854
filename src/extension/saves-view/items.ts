import { homedir } from "node:os";
import { basename, relative } from "node:path";
import * as vscode from "vscode";
import { counted } from "../../core/problem";
import { slashed } from "../../core/profile/names";
import { printable } from "../../core/readable/format";
import { type Copy, type Health, INTACT } from "../../core/recovery/copy";
import type { Slot } from "../../core/recovery/slot";
import { shortTime, versionLabel } from "../commands/history";
import type { Services } from "../services";
import { VIEW_TYPE } from "../uris";
import type { Node, NodeOf } from "./nodes";

const { Collapsed, Expanded, None } = vscode.TreeItemCollapsibleState;
const COLOURS = { good: "testing.iconPassed", warning: "list.warningForeground", bad: "list.errorForeground" };
const icon = (name: string, tone?: keyof typeof COLOURS): vscode.ThemeIcon =>
  new vscode.ThemeIcon(name, tone && new vscode.ThemeColor(COLOURS[tone]));

const HEALTH_ICONS: Record<Health, vscode.ThemeIcon> = {
  intact: icon("pass", "good"),
  tolerated: icon("warning", "warning"),
  locked: icon("lock", "warning"),
  newer: icon("versions", "warning"),
  damaged: icon("error", "bad"),
};

/** `copy` is undefined if the file is missing. */
function iconOf(copy: Copy | undefined, needsAttention = false): vscode.ThemeIcon {
  if (copy?.health !== "intact") return HEALTH_ICONS[copy?.health ?? "damaged"];
  return needsAttention ? HEALTH_ICONS.tolerated : copy.state === INTACT ? HEALTH_ICONS.intact : icon("question");
}

/** Tooltips are plain strings, so that nothing from a save becomes markup. */
const lines = (...texts: (string | false | undefined)[]): string =>
  texts.flatMap((text) => (text ? [printable(text)] : [])).join("\n");
const joined = (...parts: (string | false | undefined)[]): string => printable(parts.filter(Boolean).join(" · "));
const opening = (uri: vscode.Uri): vscode.Command => ({
  title: "Open",
  command: "vscode.openWith",
  arguments: [uri, VIEW_TYPE],
});
/** What the menus in package.json test for. */
const traits = (node: Node, ...more: (string | false | undefined)[]): string =>
  [node.kind, node.location.origin === "report" ? "reported" : "local", ...more].filter(Boolean).join(" ");

function describe({ state, summary, report: { version, age } }: Copy, aside?: string | false): string {
  const standing = version !== undefined && `v${version}${age === "older" ? ", old" : ""}`;
  return joined(state !== INTACT && state, aside, standing, summary);
}

function explain(copy: Copy): string[] {
  const { state, summary, report, differences } = copy;
  const changes = differences ? [`Changes since ${basename(differences.from)}:`, ...differences.lines.slice(0, 8)] : [];
  return [
    joined(state, report.format?.title),
    summary,
    ...report.problems.slice(0, 3).map(({ message }) => message),
    ...changes,
  ];
}

function slotItem(node: NodeOf<"slot">, slot: Slot | undefined, isRecorded: boolean): vscode.TreeItem {
  const { files, location, resourceUri } = node;
  const own = slot?.copies.find(({ role }) => role === "main");
  const isThere = files.copies[0]?.role === "main";
  const needsAttention = !!slot?.findings.length;
  const loads = slot?.loads && slot.loads !== slot.main && `loads ${basename(slot.loads)}`;
  const isCut = slot?.copies.some(({ fault }) => fault === "cut");
  return {
    label: printable(slashed(relative(location.path, files.main))),
    description: own ? describe(own, loads || (isRecorded && "recording")) : slot && joined("Missing", loads),
    tooltip: slot && lines(files.main, ...slot.findings, ...(own ? explain(own) : [])),
    iconPath: isRecorded ? icon("record", "bad") : slot ? iconOf(own, needsAttention) : icon("circle-large-outline"),
    collapsibleState:
      location.origin === "report" && files.copies.length === 1 && isThere && !needsAttention ? None : Collapsed,
    contextValue: traits(
      node,
      isThere && "present",
      slot?.best && "recoverable",
      isCut && "cut",
      isRecorded && "recording",
    ),
    command: isThere ? opening(resourceUri) : undefined,
  };
}

export function itemFor(node: Node, { library, recorder }: Services): vscode.TreeItem {
  const { location, resourceUri } = node;
  switch (node.kind) {
    case "location":
      return {
        label: printable(location.name),
        description: location.origin === "report" ? "bug report" : printable(location.path.replace(homedir(), "~")),
        tooltip: lines(location.path),
        iconPath: icon({ project: "game", report: "bug", profile: "folder", user: "folder" }[location.origin]),
        collapsibleState: Expanded,
        contextValue: traits(node, (location.origin === "user" || location.origin === "report") && "removable"),
      };
    case "slot":
      return slotItem(node, library.slot(node.files.main), recorder.isRecording(resourceUri));
    case "copy": {
      const { copy, slot } = node;
      const aside = copy.file === slot.loads ? "loaded instead" : copy.role !== "backup" && "never read";
      return {
        label: printable(basename(copy.file)),
        description: describe(copy, aside),
        tooltip: lines(copy.file, ...explain(copy)),
        iconPath: iconOf(copy),
        contextValue: traits(node, "present", copy.health !== "damaged" && "usable", copy.fault === "cut" && "cut"),
        command: opening(resourceUri),
      };
    }
    case "history":
      return { label: "History", iconPath: icon("history"), collapsibleState: Collapsed, contextValue: traits(node) };
    case "version": {
      const { gist, summary, changes = [], size } = node.version;
      return {
        label: shortTime(node.version.keptAt),
        description: gist || summary,
        tooltip: lines(
          `${counted(size, "byte")}, ${versionLabel(node.version)}`,
          summary,
          changes.length > 0 && "Then:",
          ...changes,
        ),
        iconPath: icon(node.version.isRecorded ? "record-small" : "git-commit"),
        contextValue: traits(node),
        command: { title: "Compare", command: "savewright.compareWithNext", arguments: [node] },
      };
    }
    case "note":
      return {
        label: printable(node.text),
        tooltip: lines(node.text),
        iconPath: node.isWarning ? icon("info", "warning") : icon("info"),
      };
    default:
      return {
        label: printable(slashed(relative(location.path, resourceUri.fsPath))),
        iconPath: icon(node.kind === "settings" ? "gear" : "file"),
        contextValue: traits(node, "present"),
        command:
          node.kind === "settings"
            ? opening(resourceUri)
            : { title: "Open", command: "vscode.open", arguments: [resourceUri] },
      };
  }
}
