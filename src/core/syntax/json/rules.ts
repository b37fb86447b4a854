import type { Rules, Site } from "../../value/rules";
import { ARRAY, aType, BOOL, DICTIONARY, FLOAT, INT, NULL, STRING } from "../../value/type";
import type { FloatValue, IntValue, TextValue, Value } from "../../value/value";

const JSON_TYPES = [STRING, INT, FLOAT, BOOL, DICTIONARY, ARRAY, NULL];

export interface ScalarRules {
  numbersAlike?: boolean;
  float(value: FloatValue, site: Site): Value;
  int?(value: IntValue, site: Site): Value;
  text?(value: TextValue, site: Site): Value;
}

export function admitWellFormed(value: TextValue, site: Site): TextValue {
  if (!value.text.isWellFormed()) site.refuse("the text has half of a surrogate pair", "Complete or remove it");
  return value;
}

/** The rules of JSON that means itself, given what its reader makes of scalars. */
export function jsonRules({ numbersAlike = false, float, int, text = admitWellFormed }: ScalarRules): Rules {
  return {
    types: JSON_TYPES,
    numbersAlike,
    admit(value, _parent, site) {
      if (!JSON_TYPES.some(({ name }) => name === value.type.name)) {
        site.refuse(`plain JSON cannot hold ${aType(value.type)}`, "Use a string, number, boolean, list or object");
      }
      if (value.kind === "float") return float(value, site);
      if (value.kind === "int" && int) return int(value, site);
      return value.kind === "text" ? text(value, site) : value;
    },
    admitKey(key, site) {
      if (key.kind === "text" && key.type === STRING) return text(key, site);
      return site.refuse(
        `plain JSON cannot have ${aType(key.type)} as a key`,
        "For a name like this one, write $String(…) around it",
      );
    },
  };
}
