import { SaveError } from "../problem";

const NO_SAVE = "Check that this is the right file";

/** Formats that are known but not opened: a pattern for the first bytes, the name, and what to do instead. */
const FOREIGN: [start: string, name: string, remedy: string][] = [
  ["GVAS", "an Unreal Engine save (GVAS)", "Use a GVAS tool, such as uesave"],
  [
    "\\0\\x01\\0\\0\\0\\xff{4}\\x01\\0{7}[^\\x06]",
    "a .NET BinaryFormatter file",
    "Reading one safely needs the game's own classes; have the game save JSON instead",
  ],
  ["SQLite format 3\\0", "an SQLite database", "Open it with an SQLite browser"],
  ["RSRC|RSCC", "a binary Godot resource (.res or .scn)", "Have the game save it as .tres, or open it in Godot"],
  ["GDPC", "a Godot resource pack (.pck)", NO_SAVE],
  ["UnityFS\\0", "a Unity asset bundle", NO_SAVE],
  ["PK\\x03\\x04", "a zip archive", "Unpack it, or run savewright check on it under a name that ends in .zip"],
  ["[^]{257}ustar", "a tar archive", "Unpack it and open the files inside"],
  ["bplist00", "a binary property list, such as PlayerPrefs on Apple systems", "Convert it with plutil"],
  ["\\x04\\x08[[{oI]", "Ruby Marshal data, as RPG Maker XP and VX write it", "Use an editor for that engine"],
  ["(\\xef\\xbb\\xbf)?\\s*<\\?xml", "XML", "Open it as text"],
  ["\\x89PNG|\\xff\\xd8\\xff", "an image", NO_SAVE],
  ["version https://git-lfs", "a Git LFS pointer", "Run git lfs pull to get the real file"],
];

export function foreignFormat(bytes: Buffer): SaveError | undefined {
  const start = bytes.toString("latin1", 0, 300);
  const [, name, remedy = ""] = FOREIGN.find(([pattern]) => new RegExp(`^(${pattern})`).test(start)) ?? [];
  return name ? new SaveError(`this is ${name}, which Savewright cannot open`, remedy, { offset: 0 }) : undefined;
}
