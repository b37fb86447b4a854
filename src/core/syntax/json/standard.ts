import { MAX_DEPTH } from "../../limits";
import { nonFiniteNamed } from "../../value/number";
import type { Dialect } from "./dialect";
import { startsAsJson } from "./looks";
import { PlainJson } from "./plain";
import { jsonRules } from "./rules";

/** JSON from a game that we know nothing about: only what every reader takes is written. */
const dialect: Dialect = {
  accepts: ["loneSurrogate"],
  maxDepth: MAX_DEPTH,
  readNumber: Number,
  spellFloat: (_value, text) => text,
  rules: jsonRules({
    float(value, site) {
      if (nonFiniteNamed(value.text) !== undefined)
        site.refuse(`JSON has no spelling for ${value.text}`, "Use a finite number");
      return value;
    },
  }),
};

export const standardJson = new PlainJson("JSON", dialect, startsAsJson);
