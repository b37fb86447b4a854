import { newList, storedEntries } from "../value/entries";
import type { Rules } from "../value/rules";
import { RECORDS } from "../value/type";
import { type Container, containerValue, type Entries, type Origin, type Stored, type Value } from "../value/value";

/** The top level of a file of records: one is just its value. */
export function rootOfRecords(records: Stored, origin: Origin): Value {
  return records.length === 1 ? records.value(0) : containerValue(RECORDS, storedEntries(records), origin);
}

/** The records that `root` stands for, in a file that was read as `stored`. */
export function recordsOf(root: Value, stored: Stored): Entries {
  if (root.type === RECORDS) return (root as Container).entries;
  return stored.length
    ? storedEntries(stored).splice(0, stored.length, [{ value: root, slot: 0 }])
    : newList(RECORDS, [root]).entries;
}

/** `rules`, with `$Records` allowed at the top. */
export function withRecords(rules: Rules): Rules {
  return {
    ...rules,
    admit(value, parent, site) {
      if (value.type !== RECORDS) return rules.admit(value, parent, site);
      return parent ? site.refuse("only the whole file can be Records", "Use a list here") : value;
    },
  };
}
