import { basename } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import * as vscode from "vscode";
import { isSamePath, PROJECT_FILES } from "../../core/profile/names";
import type { Slot } from "../../core/recovery/slot";
import type { SlotFiles } from "../../disk/slots";
import type { Listing, Location } from "../../disk/survey";
import type { Access } from "../../session/source";
import type { KeyRing } from "../keys";
import { showFailure } from "../messages";
import { profileFor, workspacePaths } from "../project";
import { type Remote, startWorker } from "../workers";

export interface Shelf extends Listing {
  location: Location;
}

const STORAGE_NAME = "locations";
/** Looking is how a running game is followed: unlike a watcher, it also sees a folder that is made later, or a network share. */
const LOOK = { everyMilliseconds: 700, idleShare: 10 };

/** The places that hold saves, and what is in them. Nothing is read until someone asks. */
export class Library {
  private readonly changes = new vscode.EventEmitter<void>();
  readonly onDidChange = this.changes.event;
  profileError?: string;
  private worker?: { remote: Remote; stop(): void };
  private locations?: Promise<Location[]>;
  private shelves?: Shelf[];
  private readonly surveyed = new Map<string, { stamp: string; slot: Slot }>();
  private following?: AbortController;
  private watchers: vscode.Disposable[] = [];

  constructor(
    private readonly state: vscode.Memento,
    private readonly keyRing: KeyRing,
  ) {}

  get remote(): Remote {
    if (!this.worker) {
      this.worker = startWorker();
      const watcher = vscode.workspace.createFileSystemWatcher(`**/{savewright*.json,${Object.values(PROJECT_FILES)}}`);
      const events: vscode.Event<unknown>[] = [watcher.onDidChange, watcher.onDidCreate, watcher.onDidDelete];
      events.push(this.keyRing.onDidChange, vscode.workspace.onDidChangeWorkspaceFolders);
      this.watchers = [watcher, ...events.map((event) => event(() => this.startOver()))];
    }
    return this.worker.remote;
  }

  async access(): Promise<Access> {
    return { profileFile: profileFor(undefined), keys: await this.keyRing.all() };
  }

  /** As they were last seen, if they have been. */
  async current(): Promise<Shelf[]> {
    return this.shelves ?? this.look();
  }

  /** Undefined until its turn has come. It may be a moment behind the disk. */
  slot(main: string): Slot | undefined {
    return this.surveyed.get(main)?.slot;
  }

  async wholeSlot(files: SlotFiles): Promise<Slot> {
    return (await this.remote.surveySlots([files], true))[0];
  }

  async timeline(file: string): ReturnType<Remote["timeline"]> {
    await this.findLocations();
    return this.remote.timeline(file);
  }

  namesIn(folder: string): Promise<string[]> {
    return this.remote.namesIn(folder);
  }

  async add(path: string, origin: "user" | "report"): Promise<void> {
    await this.store([...this.stored().filter((each) => each.path !== path), { path, name: basename(path), origin }]);
  }

  remove({ path }: Location): Promise<void> {
    return this.store(this.stored().filter((each) => each.path !== path));
  }

  /** For a change that the files do not show, such as one to their history. */
  refresh(): void {
    this.changes.fire();
  }

  /** Reads the projects, the profile and every save again. */
  startOver(): void {
    this.locations = undefined;
    for (const known of this.surveyed.values()) known.stamp = "";
    this.look().then(() => this.refresh(), showFailure);
  }

  /** Keeps up with the disk for as long as the view can be seen. */
  follow(isVisible: boolean): void {
    this.following?.abort();
    this.following = isVisible ? new AbortController() : undefined;
    if (this.following) this.keepLooking(this.following.signal).catch(showFailure);
  }

  async look(): Promise<Shelf[]> {
    const shelves: Shelf[] = [];
    for (const location of await this.findLocations())
      shelves.push({ location, ...(await this.remote.listLocation(location)) });
    const isNew = JSON.stringify(shelves) !== JSON.stringify(this.shelves ?? shelves);
    this.shelves = shelves;
    if (isNew) this.refresh();
    return shelves;
  }

  private async keepLooking(signal: AbortSignal): Promise<void> {
    for (let previous = 0; !signal.aborted;) {
      const started = performance.now();
      const slots = (await this.look()).toReversed().flatMap((shelf) => shelf.slots);
      // A folder that is slow to list is looked at less often, but one slow look may only have had to wait.
      const taken = performance.now() - started;
      const next = performance.now() + Math.max(LOOK.everyMilliseconds, Math.min(taken, previous) * LOOK.idleShare);
      previous = taken;
      let waiting = slots.filter(({ main, stamp }) => this.surveyed.get(main)?.stamp !== stamp);
      const hadWork = waiting.length > 0;
      while (waiting.length && !signal.aborted && performance.now() < next) {
        const [isFirst, done] = [this.surveyed.size === 0, await this.remote.surveySlots(waiting)];
        for (const [index, slot] of done.entries()) this.surveyed.set(slot.main, { stamp: waiting[index].stamp, slot });
        waiting = waiting.slice(done.length);
        if (isFirst) this.refresh();
      }
      if (hadWork) this.refresh();
      if (waiting.length === 0) await delay(Math.max(0, next - performance.now()));
    }
  }

  private findLocations(): Promise<Location[]> {
    this.locations ??= this.access().then(async (access) => {
      const { locations, profileError } = await this.remote.findLocations(access, workspacePaths());
      this.profileError = profileError;
      const all = [...locations, ...this.stored()];
      return all.filter(({ path }, index) => all.findIndex((other) => isSamePath(other.path, path)) === index);
    });
    return this.locations;
  }

  private stored(): Location[] {
    return this.state.get<Location[]>(STORAGE_NAME, []);
  }

  private async store(locations: Location[]): Promise<void> {
    await this.state.update(STORAGE_NAME, locations);
    this.locations = undefined;
    await this.look();
    this.refresh();
  }

  dispose(): void {
    this.following?.abort();
    this.worker?.stop();
    for (const watcher of this.watchers) watcher.dispose();
  }
}
