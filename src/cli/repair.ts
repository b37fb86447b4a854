import { type CommonOptions, EXIT, readerOf } from "./context";
import { say } from "./terminal";
import { writeDraft } from "./write";

export async function repair(file: string, options: CommonOptions & { output?: string }): Promise<number> {
  const { bytes, repair: offer, error } = await (await readerOf(file, options)).read(file);
  if (!offer || !bytes) {
    if (error) throw error.inFile(file);
    say(`${file}: Nothing in it can be repaired without loss, so nothing was written.`);
    return EXIT.fine;
  }
  const { title, save } = offer;
  say(`${file}: ${title}.`);
  await writeDraft(file, { bytes }, { save, reopened: save, concerns: [] }, options.output);
  return EXIT.fine;
}
