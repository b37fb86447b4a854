import type { HostAction, ViewStatus } from "../src/extension/protocol";

/** The ways on from a damaged save, the one that loses least first. */
export function remediesFor(status: ViewStatus): [HostAction, string][] {
  const { isOpen, keyMayHelp, repair, recoverFrom, canSalvage, isReported, readOnly } = status;
  const remedies: [HostAction, string | false | undefined][] = [
    ["repair", !readOnly && repair],
    ["recover", (isReported || !readOnly) && recoverFrom && `${isReported ? "Install" : "Restore"} ${recoverFrom}…`],
    ["enterKey", !isOpen && keyMayHelp && "Enter Key…"],
    ["salvage", canSalvage && "Salvage…"],
    ["install", !isOpen && isReported && "Install as It Is…"],
  ];
  return remedies.flatMap(([action, label]) => (label ? [[action, label]] : []));
}
