import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import type { Source } from "../core/model/csharp/text";
import { attempt, SaveError } from "../core/problem";
import { typedText } from "../core/readable/parse";
import { diskError } from "./errors";
import { readBytes } from "./read";

const NEVER_SOURCE = /^(\..*|node_modules|obj|bin)$|~$/;
/** What Unity generates beside Assets. Library alone can hold tens of thousands of scripts. */
const GENERATED = /^(Library|Temp|Logs|Builds?|UserSettings)$/;

/** The files of a game's project whose names match, relative to `root` and with forward slashes. */
export function projectFiles(root: string, pattern: RegExp, folder = ""): string[] {
  const here = join(root, folder);
  const isUnityProject = existsSync(join(here, "Assets"));
  try {
    return readdirSync(here, { withFileTypes: true })
      .sort((a, b) => (a.name < b.name ? -1 : 1))
      .flatMap((entry) => {
        const { name } = entry;
        if (!entry.isDirectory()) return entry.isFile() && pattern.test(name) ? [folder + name] : [];
        const isSkipped = NEVER_SOURCE.test(name) || (isUnityProject && GENERATED.test(name));
        return isSkipped ? [] : projectFiles(root, pattern, `${folder}${name}/`);
      });
  } catch (error) {
    if (folder) return [];
    throw diskError(error, root, "it cannot be read");
  }
}

export function csharpSources(root: string): Source[] {
  return projectFiles(root, /\.cs$/i).map((path) => {
    const bytes = readBytes(join(root, path));
    // Comments in a legacy code page must not keep a file's classes out.
    const text = attempt(() => typedText(bytes));
    return { path, text: text instanceof SaveError ? bytes.toString() : text };
  });
}
