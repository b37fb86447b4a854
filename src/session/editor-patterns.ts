import type { ProfileEntry } from "../core/profile/format";
import { anchored, entryFor } from "../core/profile/names";

const ORDINARY_FILES = ["/project/package.json", "/project/savewright.json", "/project/README.md"];

/** The entry's patterns that are safe to open in our editor by default, and VS Code's globs for them and their copies. */
export function editorPatterns(entry: ProfileEntry | undefined): { patterns: string[]; globs: string[] } {
  const takesOrdinaryFiles = (pattern: string): boolean =>
    ORDINARY_FILES.some((file) => entryFor({ file: "", saves: [{ files: [pattern] }] }, file));
  const patterns = (entry?.files ?? []).filter((pattern) => !takesOrdinaryFiles(pattern));
  const globs = patterns.flatMap((pattern) => {
    const glob = pattern.includes("/") ? anchored(pattern) : pattern;
    const migrated = glob.replace(/(?<!\*)(\.\w+)$/, ".v*$1");
    return [...new Set([glob, migrated, `${glob}.{[1-9],bak}`])];
  });
  return { patterns, globs };
}
