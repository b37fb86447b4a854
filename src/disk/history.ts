import { createHash } from "node:crypto";
import { readdir, rm, stat, writeFile } from "node:fs/promises";
import { join } from "node:path";
import envPaths from "env-paths";
import { makeFolder, writeDurably } from "./durable";
import { ifPresent } from "./errors";

/** One version of a save that we overwrote, or that the game wrote while it was being recorded. */
export interface Version {
  /** From 1, the file's first original. Numbers are never reused. */
  number: number;
  keptAt: Date;
  isRecorded: boolean;
  /** Where its bytes are, exactly as the save had them. */
  file: string;
  size: number;
}

export interface Caps {
  versionsPerFile: number;
  /** Counted apart, so that a game that saves often cannot push out what we overwrote. */
  recordedPerFile: number;
  totalBytes: number;
}

const CAPS: Caps = { versionsPerFile: 100, recordedPerFile: 1000, totalBytes: 2 ** 30 };
const VERSION_NAME = /^(\d+)-(\d+)(\.recorded)?\.bytes$/;
/** Adding up every save's history is too slow to do on each small write. */
const SWEEP = { everyMilliseconds: 60 * 60 * 1000, aboveFraction: 1 / 256 };

export function savewrightHome(): string {
  return process.env.SAVEWRIGHT_HOME || envPaths("savewright", { suffix: "" }).data;
}

/** Our own copies of what we overwrite, outside the game's folder. docs/saving.md has the layout. */
export class History {
  private readonly root: string;

  constructor(
    home = savewrightHome(),
    private readonly caps = CAPS,
  ) {
    this.root = join(home, "history", "v1");
  }

  /** Oldest first. `save` is a real path, without links. */
  versionsOf(save: string): Promise<Version[]> {
    return versionsIn(this.folderOf(save));
  }

  /** Returns the version's number. */
  async keep(save: string, bytes: Buffer, isRecorded = false): Promise<number> {
    const folder = this.folderOf(save);
    const versions = await versionsIn(folder);
    if (versions.length === 0) {
      await makeFolder(folder, 0o700);
      await writeFile(join(folder, "path.txt"), save);
    }
    const number = (versions.at(-1)?.number ?? 0) + 1;
    await writeDurably(join(folder, `${number}-${Date.now()}${isRecorded ? ".recorded" : ""}.bytes`), bytes);
    const alike = versions.filter((version) => version.isRecorded === isRecorded);
    const cap = isRecorded ? this.caps.recordedPerFile : this.caps.versionsPerFile;
    await drop(alike.slice(1, Math.max(1, alike.length + 2 - cap)));
    await this.sweepIfDue(bytes.length);
    return number;
  }

  private folderOf(save: string): string {
    return join(this.root, createHash("sha256").update(save).digest("hex").slice(0, 32));
  }

  /** Drops the oldest versions, recorded ones first, until the total fits, but no file's first or latest. */
  private async sweepIfDue(added: number): Promise<void> {
    const stamp = join(this.root, "swept");
    const age = Date.now() - ((await ifPresent(stat(stamp)))?.mtimeMs ?? 0);
    if (age < SWEEP.everyMilliseconds && added < this.caps.totalBytes * SWEEP.aboveFraction) return;
    await writeFile(stamp, "");
    const folders = (await readdir(this.root, { withFileTypes: true })).filter((entry) => entry.isDirectory());
    const histories = await Promise.all(folders.map(({ name }) => versionsIn(join(this.root, name))));
    let total = histories.flat().reduce((sum, { size }) => sum + size, 0);
    const droppable = histories
      .flatMap((versions) => [true, false].map((kind) => versions.filter(({ isRecorded }) => isRecorded === kind)))
      .flatMap((versions) => versions.slice(1, -1))
      .sort((a, b) => Number(b.isRecorded) - Number(a.isRecorded) || +a.keptAt - +b.keptAt);
    const excess: Version[] = [];
    for (const version of droppable) {
      if (total <= this.caps.totalBytes) break;
      total -= version.size;
      excess.push(version);
    }
    await drop(excess);
  }
}

async function versionsIn(folder: string): Promise<Version[]> {
  const versions = await Promise.all(
    ((await ifPresent(readdir(folder))) ?? []).map(async (name) => {
      const [, number, time, recorded] = VERSION_NAME.exec(name) ?? [];
      const file = join(folder, name);
      const stats = number ? await ifPresent(stat(file)) : undefined;
      if (!stats) return [];
      return [
        { number: Number(number), keptAt: new Date(Number(time)), isRecorded: !!recorded, file, size: stats.size },
      ];
    }),
  );
  return versions.flat().sort((a, b) => a.number - b.number || +a.keptAt - +b.keptAt);
}

async function drop(versions: Version[]): Promise<void> {
  await Promise.all(versions.map(({ file }) => rm(file, { force: true })));
}
