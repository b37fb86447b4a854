import { basename, dirname, join, relative } from "node:path";
import * as vscode from "vscode";
import { isSamePath, originalName, SLOT_NUMBER, slashed, slotNumberIn } from "../../core/profile/names";
import { printable } from "../../core/readable/format";
import { answered } from "../messages";
import type { Library, Shelf } from "../saves-view/library";

interface Choice extends vscode.QuickPickItem {
  file?: string;
  /** The name is still to be typed. */
  folder?: string;
}

const family = (file: string): string => basename(file).replace(SLOT_NUMBER, "#");

/** Asks for a slot of the local game for the save `source`. */
export async function chooseGameSlot(library: Library, source: string, title: string): Promise<string> {
  const isLocal = ({ location }: Shelf): boolean => location.origin !== "report";
  if (!(await library.look()).some(isLocal)) {
    const options = { title: "Where does the game keep its saves?", canSelectFolders: true, canSelectFiles: false };
    await library.add((await answered(vscode.window.showOpenDialog(options)))[0].fsPath, "user");
  }
  const name = originalName(basename(source));
  const choices = (await library.current()).filter(isLocal).flatMap(({ location, slots }): Choice[] => {
    const mains = slots.map(({ main }) => main).filter((main) => basename(main) === originalName(basename(main)));
    const relatives = mains.filter((main) => family(main) === family(name));
    // With no save to go by, a folder such as `saves` in the report is taken to be the game's.
    const parent = basename(dirname(source));
    const guessed = /^(saves?|savegames?|slots)$/i.test(parent) && parent !== basename(location.path) ? parent : "";
    const folder = relatives.length ? dirname(relatives[0]) : join(location.path, guessed);
    const heading = { label: location.name, kind: vscode.QuickPickItemKind.Separator };
    return [
      heading,
      ...choicesAmong(library, location.path, folder, [join(folder, name), ...relatives, ...mains], mains),
    ];
  });
  return ask(
    choices.filter(({ file }) => file === undefined || !isSamePath(file, source)),
    title,
    name,
  );
}

/** Asks for another slot in the folder of `source`. */
export async function chooseOtherSlot(library: Library, source: string, title: string): Promise<string> {
  const [folder, name] = [dirname(source), originalName(basename(source))];
  const taken = (await library.namesIn(folder))
    .filter((other) => family(other) === family(name))
    .map((other) => join(folder, other));
  const numbered = (number: number): string =>
    join(
      folder,
      name.replace(new RegExp(SLOT_NUMBER.source), (digits) => String(number).padStart(digits.length, "0")),
    );
  let free = Number(slotNumberIn(name));
  while (!Number.isNaN(free) && taken.includes(numbered(free))) free++;
  const files = [...(Number.isNaN(free) ? [] : [numbered(free)]), ...taken].filter((file) => file !== source);
  return ask(choicesAmong(library, folder, folder, files, taken), title, name);
}

function choicesAmong(library: Library, root: string, folder: string, files: string[], taken: string[]): Choice[] {
  const slots = [...new Set(files)].map((file) => ({
    label: printable(slashed(relative(root, file))),
    description: taken.includes(file)
      ? printable(`replaces ${library.slot(file)?.copies[0]?.summary || "the save there"}`)
      : "new",
    file,
  }));
  return [...slots, { label: "Another name…", folder }];
}

async function ask(choices: Choice[], title: string, name: string): Promise<string> {
  const placeHolder = "Choose a slot. Whatever it holds is kept in history";
  const { file, folder } = await answered(vscode.window.showQuickPick(choices, { title, placeHolder }));
  if (file) return file;
  const validateInput = (typed: string): string | undefined =>
    /^\.*$|[\\/:*?"<>|]/.test(typed.trim()) ? "Type a file name, without a folder." : undefined;
  return join(
    folder as string,
    (await answered(vscode.window.showInputBox({ title, value: name, validateInput }))).trim(),
  );
}
