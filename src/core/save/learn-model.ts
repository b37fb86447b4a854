import { isReserialised, partsOf } from "../checksum/recipe";
import { typedPart } from "../checksum/respelling";
import { verifiesText } from "../checksum/seal";
import type { ModelFile } from "../model/file";
import { type GoodSave, type Learned, type Lesson, learn } from "../model/learn";
import { RUNTIMES } from "../model/shape";
import { type Path, parsePath, valueAt } from "../patch/path";
import { counted, describeProblem, UsageError } from "../problem";
import type { Format } from "../profile/format";
import type { ModelSpec } from "../profile/model";
import { pointerOf } from "../readable/place";
import type { SyntaxName } from "../syntax";
import { isContainer, type Value } from "../value/value";
import { digestWithin, readByNewtonsoft } from "./modelled";
import { openAs, type Save } from "./save";

export interface ModelLesson {
  file: ModelFile;
  spec: Pick<ModelSpec, "at" | "hashed" | "symbols">;
  /** The saves, read as the game reads them. */
  saves: Save[];
  sentences: string[];
  /** False if the model reproduces none of the saves. */
  isComplete: boolean;
}

type Given = Pick<Lesson, "sources" | "loadWasm" | "previous"> & Omit<ModelSpec, "file">;

/** Unity prints a grid key as Godot does, so such a save may have been taken for Godot's. */
const PLAIN_JSON: SyntaxName[] = ["json", "newtonsoft", "json-utility", "godot-json"];

/** Learns the classes of one kind of save. `names` has one for each save. Throws a UsageError if there are none. */
export async function learnModel(found: readonly Save[], names: readonly string[], given: Given): Promise<ModelLesson> {
  const best = found.find(({ seal }) => seal.state === "match") ?? found[0];
  if (!PLAIN_JSON.includes(best.format.syntax))
    throw new UsageError("a C# model is only for JSON that Newtonsoft reads", "This format needs none");
  if (!given.sources.some(({ text }) => /\b(Newtonsoft|JsonConvert)\b/.test(text)))
    throw new UsageError("the source does not use Newtonsoft.Json", "Give the folder that has the game's save code");
  let failure: unknown;
  for (const at of given.at === undefined ? payloadsOf(best) : [parsePath(given.at)]) {
    try {
      return await learnPart(at, best, found, names, given);
    } catch (error) {
      if (!(error instanceof UsageError)) throw error;
      failure ??= error;
    }
  }
  throw failure;
}

async function learnPart(
  at: Path,
  best: Save,
  found: readonly Save[],
  names: readonly string[],
  given: Given,
): Promise<ModelLesson> {
  const format = withTypedRecipe(readByNewtonsoft(best.format, at), best);
  const saves = found.map(({ bytes, options }) => openAs(format, bytes, options));
  const hashesClasses = isHashed(format, at);
  const learned = await learn({
    ...given,
    saves: saves.map((save) => asGoodSave(save, at, hashesClasses)),
    checksumAt: digestWithin(format.checksum, at),
    registry: format.registry,
  });
  const { file, hashed, outcomes } = learned;
  const isComplete = typedPart(format.checksum) ? !!hashed : outcomes.some(({ verifiesOn }) => verifiesOn);
  return {
    file,
    spec: {
      symbols: learned.symbols.length ? [...learned.symbols] : undefined,
      at: pointerOf(at) || undefined,
      hashed: hashed && { layout: hashed.layout ?? "compact", blank: hashed.blank?.as },
    },
    saves,
    sentences: [
      ...describe(learned, names, given),
      ...(isComplete || !typedPart(format.checksum)
        ? []
        : [
            "The model verifies no save, so every edit is unconfirmed. Give one that the current game wrote, and its key.",
          ]),
    ],
    isComplete,
  };
}

/** One save may also fit a recipe that hashes the stored text, or Godot's if its members are sorted by chance. Both would bypass the classes. */
function withTypedRecipe(format: Format, { bytes, options }: Save): Format {
  const { checksum } = format;
  if (!checksum?.tentative) return format;
  const covers = partsOf(checksum).map((part) =>
    isReserialised(part) && (part.serialiser === "godot" || part.serialiser === "stored")
      ? {
          serialiser: "tokens" as const,
          ...(part.layout && { layout: part.layout }),
          ...(part.of && { of: part.of }),
          ...(part.blank && { blank: part.blank }),
        }
      : part,
  );
  const typed = { ...format, checksum: { ...checksum, covers: covers.length === 1 ? covers[0] : covers } };
  return openAs(typed, bytes, options).seal.state === "match" ? typed : format;
}

/** The game's data is what the checksum covers, or what an envelope holds in a string, or else the whole save. */
function payloadsOf({ format: { checksum, embedded = [] }, root }: Save): Path[] {
  const covered = (checksum ? partsOf(checksum) : []).flatMap((part) => {
    if (isReserialised(part)) return [part.of ?? ""];
    return "text" in part || "bytes" in part ? [] : (Object.values(part) as string[]);
  });
  const isEnvelope = isContainer(root) && root.entries.length <= MAX_ENVELOPE_KEYS;
  const paths = [...new Set([...covered, ...(isEnvelope ? embedded.map(({ at }) => at) : []), ""])].map(parsePath);
  return paths.filter((path) => path.length === 0 || ["dict", "list"].includes(valueAt(root, path)?.kind ?? ""));
}

const MAX_ENVELOPE_KEYS = 4;

function isHashed(format: Format, at: Path): boolean {
  const part = typedPart(format.checksum);
  return !!part && !part.sortKeys && (part.of ?? pointerOf(at)) === pointerOf(at);
}

function asGoodSave(
  { root, stored = root, format, document, options, seal }: Save,
  at: Path,
  isHashed: boolean,
): GoodSave {
  const part: Value | undefined = valueAt(stored, at);
  if (!part) throw new UsageError(`a save has nothing at ${pointerOf(at)}`, 'Give only good saves, or correct "at"');
  const { checksum } = format;
  if (!checksum || !isHashed || !seal.sign) return { root: part };
  const evidence = { document, sidecars: options.sidecars, key: options.checksumKey ?? options.key };
  return { root: part, verifies: (text) => verifiesText(text, checksum, evidence) };
}

function describe(learned: Learned, names: readonly string[], given: Given): string[] {
  const { file, outcomes, suggestedRuntime } = learned;
  const needed = learned.symbols.filter((symbol) => !given.symbols?.includes(symbol));
  const { runtime = "mono" } = given;
  const settings = Object.entries(file.settings).map((setting) => setting.join(": "));
  const gaps = file.unmodelled.filter(({ rule }) => rule === null);
  const open = [...new Set(gaps.map(({ at }) => at))];
  const symbols = [...new Set(gaps.filter(({ kind }) => kind === "symbol").map(({ source }) => source))];
  const misfits = outcomes.flatMap(({ verifiesOn, problem }, index) => {
    if (verifiesOn === runtime) return [];
    if (verifiesOn) return [`${names[index]} fits the model only on ${RUNTIMES[verifiesOn]}.`];
    return [`${names[index]} does not fit the model.${problem ? ` At ${describeProblem(problem)}` : ""}`];
  });
  return [
    `The root class is ${file.root}, and the model has ${counted(Object.keys(file.types).length, "type")}, for ${RUNTIMES[runtime]}.`,
    `The serializer's settings are ${settings.join(", ") || "the defaults"}.`,
    ...(needed.length
      ? [`The saves are from a build that defines ${needed.join(", ")}, so the model is only for such a build.`]
      : []),
    ...misfits,
    ...(suggestedRuntime
      ? [`If the game runs on ${RUNTIMES[suggestedRuntime]}, set the runtime to ${suggestedRuntime}.`]
      : []),
    ...(open.length ? [`Not modelled, so an edit that may affect one is unconfirmed: ${open.join(", ")}.`] : []),
    ...(symbols.length
      ? [
          `The saves do not show whether the game is built with ${symbols.join(", ")}. Give those that it is with --define.`,
        ]
      : []),
    ...(file.undecided ? ['Some settings are left open under "undecided" in the model file.'] : []),
  ];
}
