import { utf16Text } from "../document/diagnose";
import { withModules } from "../on-demand";
import { attempt, Damage, describePosition, type Position, SaveError } from "../problem";
import { type Examined, examine, unreadable } from "../save/open";
import { checkValues, type Report, reportOn } from "../save/report";
import { type OpenOptions, openAs, type Save } from "../save/save";
import { mangledBy, signsOfMangling, withoutCarriageReturns, zeroedEnd } from "./mangled";
import { type MissingBracket, missingBracket, missingBracketInString } from "./missing-bracket";
import { type Inside, insideLayers, statedIn } from "./unwrapped";

/** New bytes for a save whose damage can be undone with nothing lost. */
export interface Repair {
  title: string;
  /** The save as it will be, ready for `storeSave`. */
  save: Save;
}

export interface Diagnosed extends Examined {
  repair?: Repair;
  /** Says more than the reader's own complaint, and comes before it. */
  finding?: SaveError;
}

type Insight = Pick<Diagnosed, "repair" | "finding">;

/** Looks further into bytes that did not open cleanly: for a better cause than the reader gave, and for a repair. */
export async function diagnose(bytes: Buffer, examined: Examined, options: OpenOptions): Promise<Diagnosed> {
  const { save, error, report } = examined;
  const insight = save ? await inOpened(save) : await inUnopened(bytes, error as SaveError, options);
  const { finding } = insight;
  if (!finding) return { ...examined, ...insight };
  if (save) return { ...examined, ...insight, report: { ...report, problems: [finding.problem, ...report.problems] } };
  return { ...insight, error: finding, report: { ...unreadable(finding).report, format: report.format } };
}

/** The report with every value checked, which is slower than opening. */
export function fullReport({ save, report, finding }: Diagnosed): Report {
  if (!save) return report;
  const full = reportOn(save, checkValues(save));
  return finding ? { ...full, problems: [finding.problem, ...full.problems] } : full;
}

const TO_UTF8 = "Convert from UTF-16 to UTF-8";

/** Undefined unless the bytes open, and nothing says that they differ from what the game wrote. */
async function offer(
  title: string,
  bytes: Buffer,
  options: OpenOptions,
  mustVerify = true,
): Promise<Repair | undefined> {
  const { save } = await examine(bytes, options);
  const isSound =
    save && save.seal.state !== "mismatch" && !save.document.problems.some(({ severity }) => severity === "error");
  return save && (isSound || !mustVerify) ? { title, save } : undefined;
}

async function inOpened({ document, format, options }: Save): Promise<Insight> {
  const { content, wrappers } = document;
  if (content.tripsOnMark) {
    const title = content.mark?.utf16 ? TO_UTF8 : "Remove the byte order mark";
    return { repair: await offer(title, document.wrap(content.bytes, wrappers.slice(0, -1)), options, false) };
  }
  const missing = missingBracketInString(document, (inner, pointer) =>
    quietlyInside(inner, format.embedded?.find(({ at }) => at === pointer) ?? {}, options),
  );
  return missing ? placeBracket(missing, options) : {};
}

async function inUnopened(bytes: Buffer, error: SaveError, options: OpenOptions): Promise<Insight> {
  const text = utf16Text(bytes);
  if (text !== undefined) return { repair: await offer(TO_UTF8, Buffer.from(text), options, false) };
  const withLineFeeds = withoutCarriageReturns(bytes);
  const repair = withLineFeeds && (await offer("Undo the conversion of line ends", withLineFeeds, options));
  if (repair) return { repair, finding: mangledBy("put a CR before each LF", bytes.indexOf("\r\n"), "Repair it") };
  const mangling = signsOfMangling(bytes) ?? (error.fault === "key" && options.key ? zeroedEnd(bytes) : undefined);
  if (mangling) return { finding: mangling };

  const inside =
    error.fault === "key" ? undefined : await withModules(() => quietlyInside(bytes, statedIn(options), options));
  const missing = inside && missingBracket(inside);
  if (missing) return placeBracket(missing, options, error.fault === "cut");
  if (!inside || error.fault !== "extra-bytes") return {};
  const trimmed = await offer(
    "Remove the extra bytes",
    inside.wrap(inside.bytes.subarray(0, error.position.offset)),
    options,
  );
  // Without a checksum, the extra bytes may be the better half.
  if (trimmed?.save.seal.state !== "match") return {};
  const reason = "there are more bytes after the end of the save, which the checksum shows to be whole";
  return { repair: trimmed, finding: new Damage(reason, "Repair it", error.position).of("extra-bytes") };
}

function quietlyInside(
  bytes: Buffer,
  stated: Parameters<typeof insideLayers>[1],
  { key }: OpenOptions,
): Inside | undefined {
  const inside = attempt(() => insideLayers(bytes, stated, { key }));
  return inside instanceof SaveError ? undefined : inside;
}

/** The text reads with the bracket in many places, and only the checksum can tell which is right. */
async function placeBracket(missing: MissingBracket, options: OpenOptions, mayBeCut = false): Promise<Insight> {
  const { bracket, path, noticed } = missing;
  const finding = (reason: string, remedy: string, position: Position): SaveError => {
    const where = path === undefined ? "here" : `at ${describePosition({ offset: position.offset })} of this string`;
    return new Damage(reason.replace("here", where), remedy, path === undefined ? position : { path }).of("bracket");
  };
  let first: Save | undefined;
  let places = 0;
  for (const { bytes, position } of missing.mended()) {
    const { format } = first ?? {};
    const save = format ? attempt(() => openAs(format, bytes, options)) : (await examine(bytes, options)).save;
    if (!save || save instanceof SaveError) continue;
    [first, places] = [first ?? save, places + 1];
    if (save.seal.state === "match") {
      const reason = `a ${bracket} is missing here${mayBeCut ? ", deleted or cut off" : ""}, and the checksum shows that nothing else is`;
      return { finding: finding(reason, "Repair it", position), repair: { title: `Put back the ${bracket}`, save } };
    }
    if (save.seal.state !== "mismatch") break;
  }
  if (places === 0 || (mayBeCut && first?.seal.state === "mismatch")) return {};
  const reason = `a ${bracket} is missing here or earlier${mayBeCut ? ", or the text is cut short" : ""}`;
  const error = finding(reason, "Put it back in a text editor, or restore a backup", noticed);
  return { finding: mayBeCut ? error.of("cut") : error };
}
