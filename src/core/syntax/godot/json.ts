import type { Dialect } from "../json/dialect";
import { startsAsJson } from "../json/looks";
import { PlainJson } from "../json/plain";
import { jsonRules } from "../json/rules";
import { LONG_LOOK, startOf } from "../start";
import { readGodotNumber, spellGodotNumber } from "./numbers";
import { admitGodotFloat, admitGodotText, decodeStrayBytes } from "./scalars";

/** How Godot spells infinity in JSON: too large to be anything else. */
export const spellInfinity = (value: number): string => (value > 0 ? "1e99999" : "-1e99999");

export const godotDialect: Dialect = {
  reader: "Godot",
  accepts: [
    "trailingComma",
    "rawControl",
    "controlSpace",
    "leadingZero",
    "endsInPoint",
    "minusPoint",
    "zeroPadding",
    "textAfterZero",
  ],
  maxDepth: 1024,
  replacesZero: true,
  decodeStrayBytes,
  readNumber: readGodotNumber,
  spellFloat: (value, text) => (Number.isFinite(value) ? spellGodotNumber(value, text) : spellInfinity(value)),
  rules: jsonRules({
    numbersAlike: true,
    text: admitGodotText,
    float(value, site) {
      if (Number.isNaN(value.value)) site.refuse("Godot's JSON has no spelling for nan", "Use a number");
      const admitted = admitGodotFloat(value, site);
      return Number.isFinite(value.value) ? admitted : { ...admitted, text: spellInfinity(value.value) };
    },
    int(value, site) {
      const loaded = readGodotNumber(value.text);
      if (!Number.isFinite(loaded) || BigInt(loaded) !== BigInt(value.text)) {
        site.note(`Godot reads every JSON number as a float, so ${value.text} will load as ${loaded.toPrecision(17)}.`);
      }
      return value;
    },
  }),
};

/** Engine paths, infinity, and vectors as Godot prints them. Unity pads its vectors with zeros. */
const WRITER_SIGNS =
  /"(res|user|uid):\/\/|[:,[]\s*-?1e99999\b|"(Vector[234]i?|Color)?\(-?\d+(\.(0|\d*[1-9]))?(, -?\d+(\.(0|\d*[1-9]))?){1,3}\)"|"\[([PNX]: )?\(-?\d|[^\\]\\v|[\cA-\cG]/;

/** Whether the start of JSON text has something that only Godot writes. */
const showsGodot = (bytes: Buffer): boolean => WRITER_SIGNS.test(startOf(bytes, LONG_LOOK));

export const godotJson = new PlainJson("Godot JSON", godotDialect, (bytes) => startsAsJson(bytes) && showsGodot(bytes));
