import { enumStyleIn, namingIn } from "../csharp/attributes";
import type { Converter } from "../csharp/describe";
import { headingsIn, isUnityMaths, type Project, type Resolved } from "../csharp/project";
import { lowerFirst } from "../csharp/syntax";
import { type Source, wordsIn } from "../csharp/text";
import { choicesFor, type Gap, type SettingName } from "../file";
import { typeText } from "../type-name";

/** What the code that sets up a serializer mentions. The saves have the last word. */
export interface Hints {
  readonly values: ReadonlyMap<SettingName, ReadonlySet<string>>;
  /** The code is known to be about the root class, and not about some other JSON of the game's. */
  readonly isAboutRoot: boolean;
  /** Without one, a value that only a resolver would load is one that the game loses. */
  readonly hasResolver: boolean;
}

const ENUMS: [SettingName, string, Partial<Record<string, string>>?][] = [
  ["nulls", "NullValueHandling"],
  ["defaults", "DefaultValueHandling"],
  ["creation", "ObjectCreationHandling", { auto: "reuse" }],
  ["typeNames", "TypeNameHandling"],
  ["references", "PreserveReferencesHandling"],
  ["escapes", "StringEscapeHandling", { escapeNonAscii: "nonAscii", escapeHtml: "html" }],
  ["dateZone", "DateTimeZoneHandling"],
  ["tokenDates", "DateParseHandling", { none: "text" }],
  ["tokenFloats", "FloatParseHandling"],
  ["unknownMembers", "MissingMemberHandling"],
];
const ATTRIBUTE = /[[,]\s*(?:\w+\s*:\s*)?(?:[\w.]+\.)?Json(?:Property|Object|Converter|Array|Dictionary)\b[^\]]*\]/g;
const OWN_RESOLVER =
  /:\s*[\w.]*ContractResolver\b|ContractResolver\s*=(?!\s*new\s+[\w.]*(Default|CamelCasePropertyNames)Contract)/;
const SERIALISES = /\bJson(Convert|Serializer)/;

function hintsIn({ text }: Source): [SettingName, string][] {
  if (!SERIALISES.test(text)) return [];
  const code = text.replace(ATTRIBUTE, "");
  const found = ENUMS.flatMap(([name, type, renames]) =>
    [...code.matchAll(new RegExp(`\\b${type}\\.(\\w+)`, "g"))].map(([, word]): [SettingName, string] => [
      name,
      renames?.[lowerFirst(word)] ?? lowerFirst(word),
    ]),
  );
  const enumConverter = /new\s+[\w.]*StringEnumConverter\s*(\((?:[^()]|\([^()]*\))*\))?\s*(\{[^}]*\})?/g;
  for (const [, args = "", properties = ""] of code.matchAll(enumConverter))
    found.push(["enums", enumStyleIn(args + properties)]);
  if (/\.Writable\s*=[^=]/.test(code)) found.push(["resolver", "privateSetters"]);
  if (/\.Where\(\s*\w+\s*=>\s*\w+\.Writable\s*\)/.test(code)) found.push(["resolver", "writableOnly"]);
  const rest = code.replace(enumConverter, "");
  const naming = namingIn(rest);
  if (naming) {
    const [, first, second] = /NamingStrategy\s*\(\s*(?:\w+:\s*)?(\w+)\s*,\s*(?:\w+:\s*)?(\w+)/.exec(rest) ?? [];
    const isResolver = rest.includes("CamelCasePropertyNamesContractResolver");
    const keys = isResolver || first === "true" || /ProcessDictionaryKeys\s*=\s*true/.test(rest);
    const given = isResolver || second === "true" || /OverrideSpecifiedNames\s*=\s*true/.test(rest);
    found.push(["naming", naming], ["alsoRenames", choicesFor("alsoRenames")[Number(keys) + 2 * Number(given)]]);
  }
  return found.filter(([name, value]) => choicesFor(name).includes(value));
}

/** The files that serialise the root class, those with settings that may be for it, and those of both kinds. */
function filesAbout(files: readonly Source[], rootName: string) {
  const hinting = files.map((file) => ({ file, hints: hintsIn(file) })).filter(({ hints }) => hints.length);
  const users = files.filter(
    ({ text }) => SERIALISES.test(text.replace(ATTRIBUTE, "")) && wordsIn(text).includes(rootName),
  );
  const near = hinting.filter(({ file }) => users.includes(file));
  return { users, near, chosen: near.length ? near : hinting };
}

/** The paths of the files that set the serializer up for the root class. */
export function settingsPaths(files: readonly Source[], rootName: string): string[] {
  const { users, chosen } = filesAbout(files, rootName);
  const converting = users.filter(({ text }) =>
    /\b(Converters|ContractResolver)\b|\bnew\s+[\w.]*Converter\b/.test(text),
  );
  return [...chosen.map(({ file }) => file), ...converting].map(({ path }) => path);
}

export function hintsFor(project: Project, rootName: string): Hints {
  const { users, near, chosen } = filesAbout(project.files, rootName);
  const isUsed = (file: Source): boolean =>
    headingsIn(file.text).some(({ name }) => users.some(({ text }) => wordsIn(text).includes(name)));
  const values = new Map<SettingName, Set<string>>();
  for (const [name, value] of chosen.flatMap(({ hints }) => hints))
    values.set(name, new Set([...(values.get(name) ?? []), value]));
  return {
    values,
    isAboutRoot: chosen.length === 1 && (near.length === 1 || users.length === 0 || isUsed(chosen[0].file)),
    hasResolver: project.files.some(({ text }) => OWN_RESOLVER.test(text)),
  };
}

const DATES = ["DateTime", "DateTimeOffset"];
const LIBRARY_CONVERTERS: [RegExp, string[], Gap["rule"]][] = [
  [/new\s+[\w.]*(UnixDateTimeConverter)/, DATES, "long"],
  [/new\s+[\w.]*((?:Iso|JavaScript)DateTimeConverter)/, DATES, null],
  [
    /\b(DateFormatString|DateFormatHandling\.MicrosoftDateFormat|DateTimeZoneHandling\.(?:Local|Unspecified))\b/,
    DATES,
    null,
  ],
  [/\b(FloatFormatHandling\.(?:Symbol|DefaultValue))\b/, ["float", "double"], null],
];

export interface OwnConverter {
  readonly name: string;
  readonly code: string;
  /** Those of Unity's maths types that it takes. */
  readonly targets: readonly string[];
}

/** The converters that the source makes an instance of, which may be for the serializer's settings. */
export function convertersIn(project: Project): { byType: Map<string, Converter>; forMaths: OwnConverter[] } {
  const [byType, forMaths] = [new Map<string, Converter>(), [] as OwnConverter[]];
  for (const [pattern, types, rule] of LIBRARY_CONVERTERS) {
    const source = project.files.map(({ text }) => pattern.exec(text)?.[1]).find(Boolean);
    if (source) for (const type of types) byType.set(type, { source, rule });
  }
  for (const declaration of project.mayDeriveFrom("JsonConverter")) {
    const made = new RegExp(`\\bnew\\s+(\\w+\\.)*${declaration.name}\\b`);
    if (declaration.parameters.length || !project.files.some(({ text }) => made.test(text))) continue;
    const type = project.typeOf(declaration);
    const [{ node, file }] = declaration.parts;
    const tested = /\bCanConvert\b[^;]*;/.exec(node.text)?.[0].matchAll(/typeof\s*\(([^()]*)\)/g) ?? [];
    const targets = [
      ...(project.lineageOf(type).at(-1)?.args ?? []),
      ...[...tested].map(([, name]) => project.resolveText(name, { type, file })),
    ];
    const isMaths = (target: Resolved): boolean => isUnityMaths(target.name === "?" ? target.args[0] : target);
    forMaths.push({ name: declaration.name, code: node.text, targets: targets.filter(isMaths).map(typeText) });
    for (const target of targets)
      if (!isMaths(target)) byType.set(typeText(target), { source: declaration.name, rule: null });
  }
  return { byType, forMaths };
}
