import { basename, dirname, join } from "node:path";
import { commandsOf, planMigration } from "../core/migration/plan";
import type { Project } from "../core/migration/steps";
import { attempt, describeProblem, SaveError } from "../core/problem";
import { isSamePath, slotNumberIn } from "../core/profile/names";
import type { CommandLine, Version } from "../core/profile/versions";
import { codeIn } from "../core/recovery/code";
import { fitted } from "../core/recovery/install";
import { reportOn } from "../core/save/report";
import type { Save } from "../core/save/save";
import { neighboursOf, readIfPresent } from "./read";
import { realPathOf, retireFile, storeSave } from "./replace";
import { placeBytes } from "./restore";
import type { Reading, SaveReader } from "./save-reader";
import { slotOf } from "./slots";

/** What can be done to a save on its way into a slot. */
export interface Offers {
  migration?: { to: Version; commands: CommandLine[] };
  /** `ask` if no save of the local game shows which key it uses. */
  resign?: "known" | "ask";
  /** The names of its backups and leftovers. */
  companions: string[];
}

export interface Choices {
  /** Migrates it. */
  project?: Project;
  resign?: { key?: string };
  /** Makes the whole slot as the player had it. */
  withCompanions?: boolean;
}

interface Write {
  file: string;
  expected?: Buffer;
  /** Left out for a file that is taken away. */
  bytes?: Buffer;
  save?: Save;
}

/** Copies one save to a slot, keeping whatever it replaces in history. */
export class Installation {
  private writes: Write[] = [];

  constructor(
    private readonly source: string,
    private readonly target: string,
    private readonly reader: SaveReader,
  ) {}

  async offers(): Promise<Offers> {
    const companions = this.companions().map(({ file }) => basename(file));
    const { save } = await this.reader.read(this.source);
    if (!save) return { companions };
    const plan = attempt(() => planMigration(save, "latest"));
    const last = plan instanceof SaveError ? undefined : plan.steps.at(-1);
    const migration =
      last && !(plan instanceof SaveError) ? { to: last.to, commands: commandsOf(plan, save.format) } : undefined;
    if (!save.format.checksum?.secret)
      return { companions, migration, resign: save.seal.state === "mismatch" ? "known" : undefined };
    const local = await this.localKey();
    const fits = save.seal.state === "match" && local !== undefined && local === checksumKeyOf(save);
    return { companions, migration, resign: fits ? undefined : local === undefined ? "ask" : "known" };
  }

  /** Returns what the user must accept before `commit`. `isForeign` if the save comes from someone else. */
  async prepare({ project, resign, withCompanions }: Choices, isForeign: boolean): Promise<string[]> {
    const { source, target, reader } = this;
    if (isSamePath(source, target))
      throw new SaveError("this is the file itself", "Choose another slot").inFile(target);
    const reading = await reader.read(source);
    const isMissing = !reading.bytes && withCompanions && readIfPresent(source) === undefined;
    if (!reading.bytes && !isMissing) throw reading.error;
    const concerns = isForeign && reading.bytes ? risksOf(source, reading) : [];
    const main: Write = { file: target, expected: readIfPresent(target), bytes: reading.bytes };
    if (reading.save) {
      const key = resign && reading.save.format.checksum?.secret ? (resign.key ?? (await this.localKey())) : undefined;
      const slotNumber = slotNumberIn(basename(target));
      const result = await fitted(reading.save, { slotNumber, project, resign: resign && { key } });
      Object.assign(main, { bytes: result.save.bytes, save: result.save });
      concerns.push(...result.concerns.map((concern) => describeProblem(concern)));
      const { game } = reportOn(result.save);
      if (game.state === "refuses" && !result.concerns.length) concerns.push(`The game will refuse it. ${game.cause}`);
    }
    this.writes = [...(withCompanions ? await this.companionWrites(concerns) : []), main];
    return concerns;
  }

  async commit(): Promise<void> {
    for (const { file, expected, bytes, save } of this.writes) {
      // With the digest that it came with, right or wrong.
      if (save?.seal.sidecar) await storeSave(file, expected, save, { rotates: false });
      else await (bytes ? placeBytes(file, expected, bytes, this.reader, save) : retireFile(file));
    }
  }

  private companions(): { file: string }[] {
    const { main, copies } = slotOf(this.source, this.reader.profile);
    return main === this.source ? copies.filter(({ role }) => role !== "main") : [];
  }

  /** The local backups go too, or the game would fall back to one that the player did not have. */
  private async companionWrites(concerns: string[]): Promise<Write[]> {
    const [from, to] = [this.source, this.target].map((file) => basename(file));
    const stemOf = (name: string): string => name.replace(/\.[^.]*$/, "");
    const writes: Write[] = [];
    for (const { file } of this.companions()) {
      const [name, reading] = [basename(file), await this.reader.read(file)];
      if (!reading.bytes) throw reading.error;
      concerns.push(...risksOf(file, reading));
      const renamed = join(
        dirname(this.target),
        name.includes(from) ? name.replace(from, () => to) : name.replace(stemOf(from), () => stemOf(to)),
      );
      writes.push({ file: renamed, expected: readIfPresent(renamed), bytes: reading.bytes });
    }
    // On a disk that ignores case, the slot's `.BAK` is the `.bak` that is about to be written.
    const real = (file: string): Promise<string> => realPathOf(file).catch(() => file);
    const written = await Promise.all(writes.map(({ file }) => real(file)));
    const others: Write[] = [];
    for (const { file, role } of slotOf(this.target, this.reader.profile).copies)
      if (role !== "main" && !written.includes(await real(file))) others.push({ file });
    return [...others, ...writes];
  }

  /** The key that verifies the slot's present save, or one beside it. */
  private async localKey(): Promise<string | undefined> {
    const own = readIfPresent(this.target);
    for (const bytes of [...(own ? [own] : []), ...neighboursOf(this.target)]) {
      const { save } = await this.reader.read(this.target, () => bytes);
      if (save?.seal.state === "match") return checksumKeyOf(save);
    }
    return undefined;
  }
}

const checksumKeyOf = ({ options }: Save): string | undefined => options.checksumKey ?? options.key;

function risksOf(file: string, { save, error }: Reading): string[] {
  const name = basename(file);
  if (!save) {
    const isHarmless = error?.fault === "empty" || error?.fault === "zero-filled";
    return isHarmless
      ? []
      : [
          `${name} cannot be read, so it was not checked for objects or scripts that the game might run. ${error?.message}`,
        ];
  }
  const code = codeIn(save.document);
  return code.length
    ? [
        `${name} holds objects or scripts, which the game might run: ${code.join("; ")}. Install it only if you trust whoever sent it.`,
      ]
    : [];
}
