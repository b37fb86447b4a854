import type { Value } from "../../value/value";
import type { Converter } from "../csharp/describe";
import { wordsIn } from "../csharp/text";
import { metadataOf, nameAt } from "../newtonsoft/metadata";
import type { ClassShape } from "../shape";
import type { OwnConverter } from "./hints";

/** What a converter may call and still do no more than pass numbers on. */
const PLAIN_CALL =
  /^(Write\w*|Read\w*|CanConvert|Load|Parse|Value|(To|From)Object|ToSingle|(Des|S)erialize(Object)?|(Try)?Get(Value|Type)|Equals|foreach|Add|J[A-Z]\w+|\w*Exception|typeof|nameof|if|while|switch|for|return|default|Is\w+)$/;
const CALL = /(\w+)\s*(?:<[\w\s,.?[\]]*>)?\s*\(/g;
const ARITHMETIC = /[*/%]|\w\s*-\s*\w|[(=,]\s*-|\((?:double|decimal)\)\s*\w+\.\w+\s*[),;]/;

function passesNumbersOn({ name: own, code }: OwnConverter, maths: ReadonlySet<string>): boolean {
  const bare = code.replace(/"(?:[^"\\]|\\.)*"/g, '""').replaceAll(".ToString()", "");
  return (
    !ARITHMETIC.test(bare) &&
    [...bare.matchAll(CALL)].every(([, name]) => name === own || maths.has(name) || PLAIN_CALL.test(name))
  );
}

const simplified = (name: string): string => name.replace(/[_-]/g, "").toLowerCase();

/** How Unity's maths types are written. Their converters are mostly in a package, so only the saves can tell. */
export class MathsForms {
  /** For each type: `fields`, `properties`, the length of a list of floats, or `other`. */
  private readonly seen = new Map<string, Set<string | number>>();

  constructor(private readonly types: ReadonlySet<string>) {}

  /** `shape` has the computed properties too. */
  note(shape: ClassShape, value: Value): void {
    if (!this.types.has(shape.name) || value.kind === "null") return;
    if (value.kind === "dict" && metadataOf(value).$ref !== undefined) return;
    this.seen.set(shape.name, new Set([...(this.seen.get(shape.name) ?? []), formOf(shape, value)]));
  }

  /** The types that no converter takes, and that so have their computed properties written. */
  get withProperties(): Set<string> {
    return new Set([...this.seen].filter(([, forms]) => forms.has("properties")).map(([name]) => name));
  }

  /** Those that cannot be modelled by their members. */
  *converters(own: readonly OwnConverter[]): Generator<[string, Converter]> {
    for (const type of this.types) {
      const forms = [...(this.seen.get(type) ?? [])];
      const found = own.find(({ targets }) => targets.includes(type));
      const source = found?.name ?? "a converter, to judge by the saves";
      const [length] = forms;
      if (forms.length === 0) yield [type, { kind: "unseen", source: found?.name ?? "UnityEngine", rule: null }];
      else if (forms.includes("other") || (found && !passesNumbersOn(found, this.types)))
        yield [type, { source, rule: null }];
      else if (typeof length === "number" && forms.length === 1) {
        yield [type, { source, rule: "float[]", length }];
        // Unless it asks for them, the converter writes a nullable one but does not read it.
        if (found && !found.code.includes(`${type}?`) && !wordsIn(found.code).includes("Nullable"))
          yield [`${type}?`, { source, rule: null }];
      } else if (forms.some((form) => typeof form === "number")) yield [type, { source, rule: null }];
    }
  }
}

function formOf({ members }: ClassShape, value: Value): string | number {
  if (value.kind === "list")
    return [...value.entries].every((entry) => entry.value.kind === "float") ? value.entries.length : "other";
  if (value.kind !== "dict") return "other";
  const written = Array.from({ length: value.entries.length }, (_, index) => simplified(nameAt(value, index)))
    .slice(metadataOf(value).length)
    .map((name) => members.find(({ entry }) => simplified(entry.name) === name));
  if (written.includes(undefined)) return "other";
  return written.some((member) => member?.get || member?.valueGap) ? "properties" : "fields";
}
