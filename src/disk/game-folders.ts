import { readdirSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join, posix, win32 } from "node:path";
import { Document } from "../core/document/document";
import { valueAt } from "../core/patch/path";
import { attempt, SaveError } from "../core/problem";
import { PROJECT_FILES } from "../core/profile/names";
import type { Value } from "../core/value/value";
import { scalarOf } from "./project-keys";
import { readIfPresent } from "./read";

export interface System {
  platform: string;
  home: string;
  env: Record<string, string | undefined>;
}

const thisSystem = (): System => ({ platform: process.platform, home: homedir(), env: process.env });

/** A game, and where it may keep its saves, the likeliest place first. */
export interface Game {
  name: string;
  folders: string[];
}

const pathsOf = ({ platform }: System): typeof posix => (platform === "win32" ? win32 : posix);
const absoluteOr = (variable: string | undefined, otherwise: string): string =>
  variable?.startsWith("/") ? variable : otherwise;

/** From the content of `project.godot`. */
export function godotGame(project: Buffer, system: System): Game | undefined {
  const document = attempt(() => new Document(project, { syntax: "godot-config" }));
  if (document instanceof SaveError) return undefined;
  const { platform, home, env } = system;
  const { join } = pathsOf(system);
  const tags = { win32: ["windows"], darwin: ["macos"] }[platform] ?? ["linux", "linuxbsd"];
  const setting = (key: string): Value | undefined =>
    [...[...tags, "pc"].map((tag) => `.${tag}`), ""]
      .map((tag) => valueAt(document.root, ["application", `config/${key}${tag}`]))
      .find(Boolean);
  const text = (value: Value | undefined): string => (value?.kind === "text" ? value.text.trim() : "");
  const title = text(setting("name"));
  const name = title.replace(/[:*?"<>|/\\]/g, "-").replace(/\.+$/, "");
  const isCustom = setting("use_custom_user_dir");
  const custom = text(setting("custom_user_dir_name"))
    .replaceAll("\\", "/")
    .replace(/[:*?"<>|]|\.\./g, "-")
    .replace(/\.+$/, "");
  const engine = platform === "win32" || platform === "darwin" ? "Godot" : "godot";
  const within =
    name && isCustom?.kind === "bool" && isCustom.value
      ? custom || name
      : join(engine, "app_userdata", name || "[unnamed project]");
  const bases = {
    win32: [env.APPDATA ?? join(home, "AppData", "Roaming")],
    darwin: [join(home, "Library", "Application Support")],
  }[platform] ?? [
    absoluteOr(env.XDG_DATA_HOME, join(home, ".local", "share")),
    join(home, ".var", "app", "org.godotengine.Godot", "data"),
  ];
  return { name: title || "Unnamed Godot project", folders: bases.map((base) => join(base, within)) };
}

/** From the content of `ProjectSettings/ProjectSettings.asset`. Undefined if the project stores that as binary. */
export function unityGame(settings: Buffer, system: System): Game | undefined {
  const { platform, home, env } = system;
  const { join } = pathsOf(system);
  // A long value goes on in lines that are indented further.
  const field = (name: string, indent = 2): string =>
    scalarOf(
      new RegExp(`^ {${indent}}${name}: +(.*(?:\\r?\\n {${indent + 2},}.*)*)`, "m")
        .exec(settings.toString())?.[1]
        .trim()
        .replace(/\s*\n\s*/g, " ") ?? "",
    );
  const title = field("productName");
  if (!title) return undefined;
  const [company, product] = [field("companyName") || "DefaultCompany", title].map((name) =>
    name.replace(/[:*?"<>|/\\]|^\.+$|\.$/g, "_"),
  );
  const support = join(home, "Library", "Application Support");
  const identifier = /^[\w-]+(\.[\w-]+)+$/.exec(field("Standalone", 4))?.[0];
  const folders = {
    win32: [join(env.USERPROFILE ?? home, "AppData", "LocalLow", company, product)],
    darwin: [
      join(support, company, product),
      join(support, `unity.${company}.${product}`),
      ...(identifier ? [join(support, identifier)] : []),
      join(home, "Library", "Caches", company, product),
    ],
  }[platform] ?? [join(absoluteOr(env.XDG_CONFIG_HOME, join(home, ".config")), "unity3d", company, product)];
  return { name: title, folders };
}

function gameAt(folder: string, system: System): Game | undefined {
  const read = (name: string): Buffer | undefined => {
    const bytes = attempt(() => readIfPresent(join(folder, name)));
    return bytes instanceof SaveError ? undefined : bytes;
  };
  const [godot, unity] = [read(PROJECT_FILES.godot), read(PROJECT_FILES.unity)];
  return (godot && godotGame(godot, system)) ?? (unity && unityGame(unity, system));
}

const LEVELS_BELOW = 3;

function gamesBelow(folder: string, system: System, levels: number): Game[] {
  const game = gameAt(folder, system);
  if (game || levels === 0) return game ? [game] : [];
  try {
    return readdirSync(folder, { withFileTypes: true })
      .filter((entry) => entry.isDirectory() && !/^(\.|node_modules$)/.test(entry.name))
      .flatMap(({ name }) => gamesBelow(join(folder, name), system, levels - 1));
  } catch {
    return [];
  }
}

/** The games whose projects are in a workspace folder, or else the one that it is part of. */
export function gamesIn(workspace: string, system = thisSystem()): Game[] {
  const games = gamesBelow(workspace, system, LEVELS_BELOW);
  for (let folder = workspace; !games.length && dirname(folder) !== folder; folder = dirname(folder))
    games.push(...gamesBelow(dirname(folder), system, 0));
  return games;
}

/** A profile's folder with `~` and variables filled in. Undefined if a variable is unset, as another system's is. */
export function expandedFolder(pattern: string, base: string, system = thisSystem()): string | undefined {
  const [variable, ...names] = /^(?:~(?=$|[\\/])|%(\w+)%|\$\{(\w+)\}|\$(\w+))/.exec(pattern) ?? [""];
  const start = variable === "~" ? system.home : variable && system.env[names.find(Boolean) as string];
  return variable && !start ? undefined : pathsOf(system).resolve(base, start + pattern.slice(variable.length));
}
