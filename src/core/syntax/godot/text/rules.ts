import type { Rules } from "../../../value/rules";
import { EXT_RESOURCE, RESOURCE, STRING, SUB_RESOURCE, type Type } from "../../../value/type";
import { type OpaqueValue, opaqueValue } from "../../../value/value";
import { admitGodotFloat } from "../scalars";
import { isScriptSlot, refuseType, variantRules } from "../variant-rules";
import { type GodotVersion, isScriptPath } from "../variants";

function wantedContent({ type, content }: OpaqueValue, version: GodotVersion): string | undefined {
  if (type === RESOURCE) {
    const parts =
      content.kind === "list" && content.entries.length === 2
        ? [...content.entries].map(({ value }) => value)
        : [content];
    return parts.every((part) => part.type === STRING) ? undefined : '"res://…"';
  }
  const isNumber = content.kind === "int" && !content.text.startsWith("-");
  if (type.reference && version === 3) return isNumber ? undefined : "1";
  if (type.reference) return content.type === STRING || isNumber ? undefined : '"its id"';
  return content.kind === "null" || (type.name === "RID" && isNumber) ? undefined : "null";
}

const isSpellable = ({ className }: Type, isElement: boolean): boolean =>
  className === undefined ||
  /^[A-Za-z_]\w*$/.test(className) ||
  (isElement && (isScriptPath(className) || /^(Ext|Sub)Resource\("\w+"\)$/.test(className)));

export function textRules(version: GodotVersion, isResource = false): Rules {
  const name = `Godot ${version}'s text`;
  const rules = variantRules({
    name,
    version,
    references: isResource ? [RESOURCE, EXT_RESOURCE, SUB_RESOURCE] : [RESOURCE],
    objectNote: "Godot fails to load the save unless the game has this class or script.",
    float(value, parent, site) {
      const isComponent = parent?.item?.float32;
      if (isComponent && version === 3 && Number.isNaN(value.value))
        site.refuse(`${name} has no spelling for nan in this place`, "Use a number");
      return isComponent ? value : admitGodotFloat(value, site);
    },
    wantedContent: (handle) => wantedContent(handle, version),
  });
  const admit: Rules["admit"] = (value, parent, site) => {
    const { type } = value;
    const elements = [type.item, type.key].filter((element) => element !== undefined);
    if (
      !isSpellable(type, false) ||
      !elements.every((element) => isSpellable(element, true)) ||
      (version === 3 && type.name === "RID")
    )
      refuseType(type, name, site);
    const admitted = rules.admit(value, parent, site);
    return type === STRING && isScriptSlot(parent, site) ? opaqueValue(RESOURCE, admitted) : admitted;
  };
  return { ...rules, admit };
}
