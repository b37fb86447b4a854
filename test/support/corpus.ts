import { readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
export const REFERENCE = join(ROOT, "test", "reference");
export const UNITY_KEY = "7c1e52a4-93d0-4b6f-8a27-e5f04c9b31d8";

export const godotPath = (name) => join(REFERENCE, "saves", "godot", name);
export const unityPath = (name) => join(REFERENCE, "saves", "unity", name);
export const godotSave = (name) => readFileSync(godotPath(name));
export const unitySave = (name) => readFileSync(unityPath(name));

export const godotManifest = JSON.parse(godotSave("manifest.json").toString()).files;
export const unityManifest = JSON.parse(unitySave("manifest.json").toString());
export const envelopes = godotManifest.filter(({ format }) => format === "envelope");

export const GODOT_PROFILE = `{
  "saves": [{
    "files": ["*"], // the corpus has all sorts of names
    "extends": "godot-envelope",
    "version": { "at": "/version", "current": 3 },
    "migrations": [
      { "from": 1, "to": 2, "patch": [{ "op": "move", "from": "/body/coins", "path": "/body/gold" }] },
      { "from": 2, "to": 3, "patch": [{ "op": "default", "path": "/body/silver", "value": 0 }] },
    ]
  }]
}`;

export const UNITY_PROFILE = `{
  "saves": [{
    "files": ["*"],
    "extends": "unity-hmac",
    "version": { "current": 3 },
    "migrations": [
      { "from": 1, "to": 2, "patch": [{ "op": "default", "path": "/Stats/DistanceTraveled", "value": 0.0, "before": "DamageDealt" }] },
      { "from": 2, "to": 3, "patch": [{ "op": "default", "path": "/Inventory/FavoriteSlots", "value": [] }] }
    ]
  }]
}`;
