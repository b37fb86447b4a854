import type { Patched } from "../core/patch/apply";
import { attempt, describeError, describeProblem, SaveError } from "../core/problem";
import { pointerOf } from "../core/readable/place";
import { fullReport } from "../core/recovery/diagnose";
import type { Slot } from "../core/recovery/slot";
import { storedFor } from "../core/save/overlay";
import { reportOn } from "../core/save/report";
import type { Save } from "../core/save/save";
import { type Draft, draftOf } from "../core/save/write";
import type { Value } from "../core/value/value";
import { readIfPresent } from "../disk/read";
import { ChangedOnDisk, storeSave } from "../disk/replace";
import { slotOf, surveySlot } from "../disk/slots";
import { type Backup, editsAsPatch, fingerprintOf, readBackup, withEdits, writeBackup } from "./backup";
import { ofKind } from "./channel";
import { Marks } from "./marks";
import { type Loaded, load, type NamedKey, type Source } from "./source";
import { statusOf } from "./status";
import type { Status } from "./view";

/** One step for VS Code's undo stack: the states before and after it. */
export interface Step {
  from: number;
  to: number;
}

/** What to ask before a write, and what to say after it. */
export interface Prepared {
  concerns: string[];
  notes: string[];
  needsKey: boolean;
}

const MAX_NOTES = 20;
const unsavedChanges = (): SaveError => new SaveError("there are unsaved changes", "Save or revert them first");

/** One open save: what is on disk, what it has been edited to, and every state between. */
export class Session {
  revision = 0;
  /** The first revision since which each path has named the same value. */
  stableSince = 0;
  private source!: Source;
  private loaded!: Loaded;
  /** Trees share all that they have in common, so keeping every one costs little. */
  private readonly states = new Map<number, Value>();
  private state = 0;
  private lastState = 0;
  private conflict: Status["conflict"];
  /** Unsaved work from before a restart that cannot be opened yet, for want of a key. */
  private waiting?: Backup;
  /** The fingerprint of the file that the edits were made to, if that is no longer the loaded one. */
  private base?: string;
  /** `state` is -1 for a draft that replaces every state, and `shown` is the tree that there was when it was made. */
  private pending?: { draft: Draft; state: number; shown: Value };
  private isReplacing = false;
  private cachedMarks?: Marks;

  constructor(private readonly announce: (status: Status) => void) {}

  get save(): Save {
    const { save, error } = this.loaded;
    if (!save) throw error;
    return save;
  }

  get root(): Value {
    return this.states.get(this.state) ?? this.save.root;
  }

  get digestPath(): string | undefined {
    const { path } = this.save.seal;
    return path && pointerOf(path);
  }

  get marks(): Marks {
    this.cachedMarks ??= new Marks(this.save.root, this.root, this.digestPath);
    return this.cachedMarks;
  }

  get isDirty(): boolean {
    return this.waiting !== undefined || (this.loaded.save !== undefined && this.root !== this.save.root);
  }

  status(): Status {
    const { revision, isDirty, conflict, loaded } = this;
    const changeCount = loaded.save && isDirty ? this.marks.changes.length : 0;
    return statusOf(loaded, loaded.save && this.root, { revision, isDirty, conflict, changeCount });
  }

  /** The keys that opened or verified the save. */
  workingKeys(): NamedKey[] {
    const { keys, report } = this.loaded;
    return keys.map((key) => ({ ...key, format: report.format?.id }));
  }

  /** Reads the file afresh and forgets all edits, or takes them from a hot-exit backup. */
  async open(source: Source, backupFile?: string): Promise<void> {
    await this.show(source, await load(source), backupFile);
  }

  private async show(source: Source, loaded: Loaded, backupFile?: string): Promise<void> {
    const isSame = loaded.bytes && this.loaded?.bytes?.equals(loaded.bytes) && this.loaded.save;
    [this.source, this.conflict, this.base] = [source, undefined, undefined];
    this.waiting = backupFile === undefined ? undefined : readBackup(backupFile);
    // After a revert of an unchanged file, VS Code can still undo to states from before the last save.
    if (!isSame) {
      this.states.clear();
      this.loaded = loaded;
    }
    this.state = ++this.lastState;
    await this.restoreWaiting();
    this.changed({ isNewFile: !isSame });
  }

  /** Opens the same bytes with another profile or other keys, keeping the edits. */
  async reinterpret(source: Source): Promise<void> {
    const old = this.loaded.save;
    const edited = old && this.isDirty && !this.waiting ? this.bytesOf(this.root) : undefined;
    const loaded = await load({ ...source, bytes: this.loaded.bytes });
    const isAlike = old && loaded.save && structureOf(old) === structureOf(loaded.save);
    if (edited && !isAlike) this.waiting = { base: this.baseFingerprint(), bytes: edited };
    if (!isAlike) this.states.clear();
    for (const [state, root] of this.states)
      if (root === old?.root && loaded.save) this.states.set(state, loaded.save.root);
    [this.source, this.loaded] = [source, loaded];
    const keepsValues = !!isAlike && !this.waiting;
    await this.restoreWaiting();
    this.changed({ isNewFile: true, keepsValues });
  }

  /** Shows what the game has written since. With unsaved changes, here or `inText`, that is a conflict instead. */
  async followDisk(source: Source, inText: boolean): Promise<void> {
    const bytes = readIfPresent(source.file, this.loaded.bytes);
    const differs = this.base !== undefined || !(bytes && this.loaded.bytes?.equals(bytes));
    if (differs && bytes && !inText && !this.isDirty) {
      const revision = this.revision;
      const loaded = await load({ ...source, bytes });
      // An edit may have arrived while the file was being opened.
      if (revision === this.revision) return this.show(source, loaded);
    }
    const conflict = !differs ? undefined : bytes ? "changed" : "deleted";
    if (conflict === this.conflict) return;
    this.conflict = conflict;
    this.announce(this.status());
  }

  /** Makes `root` the current state. Undefined if it is that already. */
  advance({ root }: Pick<Patched, "root">): Step | undefined {
    if (root === this.root) return undefined;
    if (this.isReplacing) throw new SaveError("the file is being rewritten", "Make the edit again");
    const from = this.state;
    this.states.set(from, this.root);
    this.state = ++this.lastState;
    this.states.set(this.state, root);
    this.changed();
    return { from, to: this.state };
  }

  /** For undo and redo. A state from before the file was last reloaded is gone, and going to it does nothing. */
  goTo(state: number): void {
    if (!this.states.has(state)) return;
    this.state = state;
    this.changed();
  }

  /** Encodes and signs `root`, and returns what the user must accept before `commit` writes it. */
  prepare(resign = false, root = this.root): Prepared {
    if (this.waiting)
      throw new SaveError("your unsaved changes cannot be opened yet", "Enter the key, or revert the file");
    return this.hold(draftOf(this.save, root, resign), root === this.root ? this.state : -1);
  }

  /** Like `prepare`, for another form of the file as it is on disk. */
  prepareFromFile(make: (save: Save) => Draft): Prepared {
    if (this.isDirty) throw unsavedChanges();
    return this.hold(make(this.save), -1);
  }

  private hold(draft: Draft, state: number): Prepared {
    this.pending = { draft, state, shown: this.root };
    const isUnchanged = draft.save === this.save;
    const { profileError } = this.loaded;
    const concerns = draft.concerns.map((concern) => describeProblem(concern));
    if (profileError && !isUnchanged)
      concerns.push(`The profile is not used, so its rules are not applied. ${describeError(profileError)}`);
    const notes = (draft.notes ?? []).slice(0, MAX_NOTES).map((note) => describeProblem(note));
    return { concerns, notes, needsKey: !isUnchanged && this.save.seal.state === "needs-key" };
  }

  /** Writes what `prepare` made: over the save, unless that has changed and is not to be `overwritten`, or to `target`. */
  async commit({ target, overwrite }: { target?: string; overwrite?: boolean }): Promise<void> {
    const { draft, state, shown } = this.pending as NonNullable<Session["pending"]>;
    if (state < 0 && shown !== this.root) throw unsavedChanges();
    const file = target ?? this.source.file;
    const onDisk = readIfPresent(file, this.loaded.bytes);
    // Writing a deleted file again loses nothing.
    const expected = target || overwrite || !onDisk ? onDisk : this.base ? undefined : this.save.bytes;
    this.isReplacing = state < 0 && !target;
    try {
      await storeSave(file, expected, draft.save);
    } catch (error) {
      throw error instanceof ChangedOnDisk ? ofKind("conflict", error) : error;
    } finally {
      this.isReplacing = false;
    }
    if (target) return;
    // The state that was saved now has its new digest. A text that was saved is a state of its own.
    if (state < 0) this.states.clear();
    else this.states.set(state, draft.save.root);
    [this.conflict, this.base, this.pending] = [undefined, undefined, undefined];
    const { seal, options } = draft.save;
    const used = this.source.keys.filter(({ secret }) => secret === options.key || secret === options.checksumKey);
    const keys = seal.state === "match" ? used : this.loaded.keys;
    const { reader, profileError } = this.loaded;
    this.loaded = {
      reader,
      profileError,
      options,
      keys,
      save: draft.save,
      bytes: draft.save.bytes,
      report: reportOn(draft.save),
    };
    this.changed({ isNewFile: true, keepsValues: state >= 0 }, draft.reopened);
  }

  /** Saves the file in the encoding that its game reads. */
  async repair(): Promise<void> {
    const { repair, bytes } = this.loaded;
    if (this.isDirty) throw unsavedChanges();
    if (repair) await storeSave(this.source.file, bytes, repair.save);
    await this.open(this.source);
  }

  /** `root` as bytes, for looking at rather than for the game. They are signed, since a recipe is found by its digest. */
  bytesOf(root: Value): Buffer {
    const { seal, document } = this.save;
    const stored = storedFor(this.save, root);
    const signed = seal.state === "match" ? attempt(() => seal.sign?.(stored)) : undefined;
    return signed && !(signed instanceof SaveError) ? signed.bytes : document.write(stored);
  }

  currentBytes(): Buffer {
    if (this.waiting) return this.waiting.bytes;
    return this.isDirty ? this.bytesOf(this.root) : (this.loaded.bytes ?? Buffer.alloc(0));
  }

  backUp(file: string): Promise<void> {
    if (this.waiting) return writeBackup(file, this.waiting);
    const { save } = this.loaded;
    const patch = save && editsAsPatch(save, this.root);
    return writeBackup(file, {
      base: this.baseFingerprint(),
      bytes: save && patch ? save.bytes : this.currentBytes(),
      patch,
    });
  }

  private baseFingerprint(): string {
    return this.base ?? fingerprintOf(this.loaded.bytes ?? Buffer.alloc(0));
  }

  private async restoreWaiting(): Promise<void> {
    if (!this.waiting) return;
    const restored = await load({ ...this.source, bytes: this.waiting.bytes });
    const { patch } = this.waiting;
    const root = restored.save && attempt(() => withEdits(restored.save as Save, patch));
    if (!root || root instanceof SaveError) return;
    const isStale = !this.loaded.bytes || fingerprintOf(this.loaded.bytes) !== this.waiting.base;
    if (isStale) [this.base, this.conflict] = [this.waiting.base, this.loaded.bytes ? "changed" : "deleted"];
    // With nothing readable on disk, the edits are all that there is to show.
    if (!this.loaded.save) this.loaded = restored;
    this.states.set(this.state, root);
    this.waiting = undefined;
  }

  /** After loading or saving, the values and the backups are checked as a second step, so that the rows do not wait for it. */
  private changed({ isNewFile = false, keepsValues = false } = {}, toCheck = this.loaded.save): void {
    this.revision++;
    if (!keepsValues) this.stableSince = this.revision;
    this.cachedMarks = undefined;
    this.announce(this.status());
    const { loaded } = this;
    const delay = (toCheck?.bytes.length ?? 0) > LARGE_BYTES ? CHECK_DELAY_MILLISECONDS : 0;
    if (isNewFile) setTimeout(() => this.lookCloser(loaded, toCheck), delay);
  }

  private async lookCloser(loaded: Loaded, toCheck: Save | undefined): Promise<void> {
    if (this.loaded !== loaded) return;
    const { file } = this.source;
    const checked = { ...loaded, report: fullReport({ ...loaded, save: toCheck }) };
    // The backups are only extra news, so a disk that fails on them must not end the session.
    const slot = await slotAround(file, checked).catch(() => undefined);
    if (this.loaded !== loaded) return;
    this.loaded = { ...checked, slot };
    this.announce(this.status());
  }
}

async function slotAround(file: string, reading: Loaded): Promise<Slot | undefined> {
  const files = slotOf(file, reading.reader.profile);
  const isListed = files.copies.some((copy) => copy.file === file);
  return isListed ? surveySlot(files, reading.reader, { known: { file, reading } }) : undefined;
}

const [LARGE_BYTES, CHECK_DELAY_MILLISECONDS] = [1_000_000, 400];

const structureOf = ({ format, stored }: Save): string => JSON.stringify([format.syntax, format.embedded, !stored]);
