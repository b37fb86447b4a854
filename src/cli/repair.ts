import { repairFor } from "../core/save/repair";
import { readBytes } from "../disk/read";
import { type CommonOptions, EXIT, openFile, openOptions, profileFor } from "./context";
import { say } from "./terminal";
import { writeDraft } from "./write";

export async function repair(file: string, options: CommonOptions & { output?: string }): Promise<number> {
  const bytes = readBytes(file);
  const offer = await repairFor(bytes, openOptions(file, await profileFor(options), options));
  if (!offer) {
    // Throws the reason, if the file has a fault that no repair covers.
    await openFile(file, options);
    say(`${file}: Its encoding needs no repair.`);
    return EXIT.fine;
  }
  const { title, save } = offer;
  say(`${file}: ${title}.`);
  await writeDraft(file, { bytes }, { save, reopened: save, concerns: [] }, options.output);
  return EXIT.fine;
}
