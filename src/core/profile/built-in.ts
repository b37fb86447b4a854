import type { Format } from "./format";

export interface BuiltIn extends Format {
  detect?: {
    /** A save is of this kind if it has all the paths of any one of these lists. */
    paths: string[][];
    /** A pattern for the first bytes, which still tells when the rest cannot be read. */
    start: string;
  };
}

/** Data only: a profile file can say everything that these say. */
export const BUILT_IN_PROFILES: readonly BuiltIn[] = [
  {
    id: "godot-envelope",
    name: "Godot envelope",
    detect: {
      paths: [["/body", "/sha256"]],
      start: '^\\s*\\{\\s*"(body"\\s*:\\s*"\\{\\s*\\\\"args|sha256"\\s*:\\s*"\\w{64}",\\s*"body")',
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
  { id: "godot-json", syntax: "godot-json" },
  { id: "json", syntax: "json" },
];
