import { checkRange } from "../../readable/scalars";
import type { Rules, Site } from "../../value/rules";
import { accepts, aType, classIn, INT64, RESOURCE, type Type } from "../../value/type";
import { type FloatValue, nullValue, type OpaqueValue, opaqueValue, type Value } from "../../value/value";
import { admitGodotText } from "./scalars";
import { ANY_OBJECT, type GodotVersion, isScriptPath, VARIANT_TYPES } from "./variants";

/** What one of the engine's own serialisations makes of the values that it treats in its own way. */
export interface Holder {
  /** For messages: "Godot 3's binary data". */
  readonly name: string;
  readonly version: GodotVersion;
  /** The references that it can store. */
  readonly references: readonly Type[];
  /** What the game must do for an object to load. */
  readonly objectNote: string;
  float(value: FloatValue, parent: Type | undefined, site: Site): Value;
  /** An example of the content that a handle needs, if it does not have such content. */
  wantedContent(handle: OpaqueValue): string | undefined;
}

export function refuseType(type: Type, holder: string, site: Site): never {
  return site.refuse(`${holder} cannot hold ${aType(type)}`, "Use a value of another type");
}

export const isScriptSlot = (parent: Type | undefined, site: Site): boolean =>
  parent?.base === "Object" && site.segments.at(-1) === "script";

/** Text names an object's script as a Resource, and the other formats by its path. */
export function scriptAsPath(value: Value, parent: Type | undefined, site: Site): Value | undefined {
  if (value.type !== RESOURCE || !isScriptSlot(parent, site)) return undefined;
  const { content } = value as OpaqueValue;
  return content.kind === "text" ? content : undefined;
}

export function variantRules(holder: Holder): Rules {
  const { name, version, references } = holder;
  const bases = new Set([...VARIANT_TYPES[version], ...references].map(({ base }) => base));
  const admit: Rules["admit"] = (value, parent, site) => {
    const { type } = value;
    const isTyped = (type.base === "Array" || type.base === "Dictionary") && type.name !== type.base;
    if (!bases.has(type.base) || (isTyped && version === 3)) {
      return scriptAsPath(value, parent, site) ?? refuseType(type, name, site);
    }
    if (parent && !accepts(parent.item, type)) {
      site.refuse(`Godot loads ${aType(parent)} empty if it holds ${aType(type)}`, `Use ${aType(parent.item as Type)}`);
    }
    if (type.base === "Object" && isScriptPath(type.className ?? "")) {
      const example = `{"$Object[Resource]": {"script": ${JSON.stringify(type.className)}, …}}`;
      site.refuse("an object is named by its engine class, and not by its script", `Write one like ${example}`);
    }
    if (classIn(type)) site.note(holder.objectNote);
    if (value.kind === "text") return admitGodotText(value, site);
    if (value.kind === "int") return checkRange(value, INT64, site);
    if (value.kind === "float") return holder.float(value, parent, site);
    const wanted = value.kind === "opaque" && holder.wantedContent(value);
    if (wanted)
      site.refuse(`${name} cannot hold ${aType(type)} with this content`, `Write {"$${type.name}": ${wanted}}`);
    const isEmptyRid =
      value.kind === "opaque" && type.name === "RID" && value.content.kind === "int" && value.content.text === "0";
    return isEmptyRid ? opaqueValue(type, nullValue()) : value;
  };
  return {
    types: VARIANT_TYPES[version].filter((type) => type.kind !== "opaque" && type !== ANY_OBJECT),
    numbersAlike: false,
    admit,
    admitKey: (key, site) => admit(key, undefined, site),
  };
}
