import { existsSync } from "node:fs";
import { basename, dirname, resolve } from "node:path";
import { describeError } from "../core/problem";
import type { Profile } from "../core/profile/format";
import { entryFor, originalName } from "../core/profile/names";
import { listFiles, mayBeSave } from "./collect";
import { expandedFolder, gamesIn } from "./game-folders";
import { factsAbout } from "./read";
import { groupIntoSlots, type SlotFiles } from "./slots";

/** A folder or zip of saves. */
export interface Location {
  path: string;
  name: string;
  origin: "project" | "profile" | "user" | "report";
}

/** Where the workspace's games and the profile say that saves are. Of places that do not exist, only a game's likeliest. */
export function knownLocations(workspaces: string[], profile: Profile | undefined): Location[] {
  const ofGames = workspaces
    .flatMap((workspace) => gamesIn(workspace))
    .flatMap(({ name, folders }) => {
      const existing = folders.filter((folder) => existsSync(folder));
      return (existing.length ? existing : folders.slice(0, 1)).map(
        (path): Location => ({ path, name, origin: "project" }),
      );
    });
  const stated = (profile?.saves ?? []).flatMap(({ folders = [], name }) =>
    folders.flatMap((pattern): Location[] => {
      const path = expandedFolder(pattern, dirname(profile?.file ?? "."));
      return path && existsSync(path) ? [{ path, name: name ?? basename(path), origin: "profile" }] : [];
    }),
  );
  return [...ofGames, ...stated];
}

/** What is in a location, going by names alone. */
export interface Listing {
  /** `stamp` changes whenever one of the slot's files does. */
  slots: (SlotFiles & { stamp: string })[];
  settings: string[];
  /** In a bug report: logs, screenshots and the rest. */
  others: string[];
  /** Why it could not be listed. */
  failure?: string;
}

const SETTINGS =
  /^(?!.*(save|slot))((.*[_. -])?(settings?|options?|config|prefs|preferences)([_. -].*)?\.(json|dat|tres|es3|sav|save)|.*\.(cfg|ini))$/i;
/** In a folder that is known to hold saves, these count too. */
const LOOSELY_NAMED = /\.(dat|data|bin|tres)$|^(?!.*\.(log|png|jpe?g|webp|meta|import|gd|cs|zip|vdf)$).*(save|slot)/i;
const MAX_OTHERS = 200;

export function listLocation({ path, origin }: Location, profile: Profile | undefined): Listing {
  if (origin === "project" && !existsSync(path)) return { slots: [], settings: [], others: [] };
  try {
    const files = listFiles(path, profile).map(({ file }) => file);
    const nameOf = (file: string): string => originalName(basename(file));
    const settings = new Set(files.filter((file) => SETTINGS.test(nameOf(file)) && !entryFor(profile, resolve(file))));
    const saves = new Set(
      files.filter((file) => !settings.has(file) && (mayBeSave(file, profile) || LOOSELY_NAMED.test(nameOf(file)))),
    );
    const slots = groupIntoSlots([...saves], profile).map((slot) => ({
      ...slot,
      stamp: slot.copies.map(({ file }) => `${basename(file)} ${factsAbout(file)?.stamp}`).join(),
    }));
    const others = origin === "report" ? files.filter((file) => !settings.has(file) && !saves.has(file)) : [];
    return { slots, settings: [...settings], others: others.slice(0, MAX_OTHERS) };
  } catch (error) {
    return { slots: [], settings: [], others: [], failure: describeError(error) };
  }
}
