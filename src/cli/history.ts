import { counted, SaveError } from "../core/problem";
import { History } from "../disk/history";
import { optionsFor } from "../disk/profiles";
import { realPathOf } from "../disk/replace";
import { restoreVersion } from "../disk/restore";
import { type CommonOptions, EXIT, profileFor } from "./context";
import { printLine, say } from "./terminal";

export async function history(
  file: string,
  options: CommonOptions & { restore?: string; output?: string },
): Promise<number> {
  const versions = await new History().versionsOf(await realPathOf(file));
  if (options.restore === undefined) {
    if (versions.length === 0) say(`${file}: Savewright has not overwritten this file.`);
    for (const { number, replacedAt, size } of versions)
      printLine(`${number}  replaced ${replacedAt.toISOString()}  ${counted(size, "byte")}`);
    return EXIT.fine;
  }
  const version = versions.find(({ number }) => String(number) === options.restore);
  if (!version)
    throw new SaveError(`its history has no version ${options.restore}`, "Leave out --restore to list them").inFile(
      file,
    );
  const target = options.output ?? file;
  await restoreVersion(target, version, optionsFor(target, await profileFor(options)));
  say(`${target}: Restored version ${version.number}.`);
  return EXIT.fine;
}
