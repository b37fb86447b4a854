import type { Rules } from "../../../value/rules";
import { aType, DICTIONARY, STRING } from "../../../value/type";
import { textValue } from "../../../value/value";
import { textRules } from "../text/rules";
import type { GodotVersion } from "../variants";
import type { SectionDialect } from "./dialect";
import { FIELD_SIGN, NULL_IS_ABSENT } from "./tree";

/** How deep a place is. */
const [SECTION, KEY] = [1, 2];

export function sectionRules(dialect: SectionDialect, version: GodotVersion): Rules {
  const rules = textRules(version, dialect.hasFields);
  return {
    ...rules,
    admit(value, parent, site) {
      const level = site.segments.length;
      if (level <= SECTION && value.type !== DICTIONARY) {
        site.refuse(
          `this file holds only sections of keys, so ${aType(value.type)} cannot stand here`,
          "Put the value under a key inside a section",
        );
      }
      if (level === KEY && value.kind === "null" && !dialect.hasFields) site.note(NULL_IS_ABSENT);
      if (level === KEY && dialect.hasFields && site.segments[1] === `${FIELD_SIGN}path`)
        site.note("If this section has a @uid that the game knows, Godot follows that and not the path.");
      return rules.admit(value, parent, site);
    },
    admitKey(key, site) {
      const level = site.segments.length;
      const admitted = rules.admitKey(key, site);
      if (level > KEY) return admitted;
      if (key.kind !== "text" || key.type !== STRING)
        return site.refuse(`the name of a section or key is a String, not ${aType(key.type)}`, "Use a plain name");
      if (level === SECTION) dialect.checkName(key.text, version, site);
      else if (!key.text) site.refuse("Godot ignores a value whose key is empty", "Give it a name");
      else if (dialect.hasFields && key.text.startsWith(FIELD_SIGN) && !/^.[A-Za-z_]\w*$/.test(key.text)) {
        site.refuse("a field of a header is named with letters, digits and underscores", "Use such a name");
      }
      return textValue(key.text);
    },
  };
}
