import type { LayerSpec } from "../layers";
import type { SyntaxName } from "../syntax";
import type { Format } from "./format";

export interface BuiltIn extends Format {
  /** A save is of this kind if it has one of `layers`, where those are given, and passes any one other test. */
  detect?: {
    layers?: LayerSpec["type"][];
    /** A pattern for the first bytes inside the layers, which still tells when the rest cannot be read. */
    start?: string;
    /** It has all the paths of any one of these lists. */
    paths?: string[][];
    /** It has exactly these keys. Too weak alone, so it counts only when a profile's entry asks for detection. */
    keysWithEntry?: string[];
    /** It was taken for this syntax. */
    insteadOf?: SyntaxName;
  };
}

/** A slot, the list of slots, or the options. */
const RPG_MAKER_PATHS = [["/system", "/party"], ["/0/playtime"], ["/1/playtime"], ["/bgmVolume", "/alwaysDash"]];
const RPG_MAKER = {
  syntax: "json",
  numbersAlike: true,
  embedded: [],
  checksum: null,
  summary: { currency: "/party/_gold", saveCount: "/system/_saveCount", location: "/map/_mapId" },
} satisfies Partial<Format>;

/** Data only: a profile file can say everything that these say. */
export const BUILT_IN_PROFILES: readonly BuiltIn[] = [
  {
    id: "godot-envelope",
    name: "Godot envelope",
    detect: {
      start: String.raw`^\s*\{\s*("\w+"\s*:\s*("\w*"|[\d.]+)\s*,\s*)*"body"\s*:\s*"\{(\s|\\[nrt])*\\"(args\\"|type\\":\s*\\"Dictionary)`,
      keysWithEntry: ["/body", "/sha256", "/version"],
    },
    syntax: "godot-json",
    embedded: [{ at: "/body", syntax: "godot-native" }],
    checksum: { at: "/sha256", algorithm: "sha256", form: "hex", covers: { string: "/body" } },
    onMismatch: "refuse",
    expect: { "/body": "Dictionary", "/version": "number?" },
    version: { at: "/version", default: 1 },
  },
  {
    id: "unity-hmac",
    name: "Unity slot with HMAC",
    detect: {
      paths: [["/Meta/Checksum"], ["/Meta/IsSteelSoul"]],
      start: '^\\s*\\{\\s*"Meta"\\s*:\\s*\\{\\s*"Version"[^}]*"SlotIndex"',
    },
    syntax: "newtonsoft",
    embedded: [],
    checksum: {
      at: "/Meta/Checksum",
      before: "IsSteelSoul",
      algorithm: "sha256",
      secret: "hmac",
      form: "base64",
      covers: { serialiser: "newtonsoft" },
    },
    onMismatch: { refuseIf: "/Meta/IsSteelSoul" },
    expect: { "": "Dictionary" },
    version: { at: "/Meta/Version", default: 0 },
    budget: 500_000,
    slotIndex: "/Meta/SlotIndex",
    keepHigher: "/Meta/SaveCount",
    summary: {
      name: "/Player/Name",
      thumbnail: "/Meta/PreviewImageBase64",
      playtime: "/Meta/Playtime",
      location: ["/Player/Scene", "/Meta/SavePointId"],
      currency: "/Player/Currency",
      health: "/Player/CurrentHP",
      maxHealth: "/Player/MaxHP",
      savedAt: "/Meta/LastSaved",
      saveCount: "/Meta/SaveCount",
      badges: [
        { label: "Steel Soul", at: "/Meta/IsSteelSoul" },
        { label: "NG+", at: "/Meta/NGPlusCount" },
        { label: "Quick save", at: "/Meta/SlotIndex", equals: 98 },
      ],
    },
  },
  {
    id: "rpg-maker-mv",
    name: "RPG Maker MV",
    detect: { layers: ["lz-string"], paths: RPG_MAKER_PATHS },
    layers: [{ type: "lz-string" }],
    ...RPG_MAKER,
  },
  {
    id: "rpg-maker-mz",
    name: "RPG Maker MZ",
    detect: { layers: ["zlib"], paths: RPG_MAKER_PATHS },
    layers: [{ type: "widened" }, { type: "zlib" }],
    ...RPG_MAKER,
  },
  {
    id: "godot-json",
    detect: { layers: ["godot-encrypted", "godot-compressed"], insteadOf: "json" },
    syntax: "godot-json",
  },
  {
    id: "godot-store-var",
    // A file that was opened for writing and closed again is a list of no records.
    detect: { layers: ["godot-encrypted", "godot-compressed"], start: "^$" },
    syntax: "godot-store-var",
  },
  { id: "json", syntax: "json" },
];
