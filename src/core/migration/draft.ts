import { changesBetween } from "../patch/changes";
import type { Operation } from "../patch/operation";
import { type Path, parsePath, valueAt } from "../patch/path";
import { attempt, counted, describeProblem, SaveError } from "../problem";
import { compareVersions, latestVersion, type Version, versionAfter } from "../profile/versions";
import { pointerOf } from "../readable/place";
import type { Save } from "../save/save";
import { versionOf } from "../save/version";
import { draftOf } from "../save/write";
import type { Value } from "../value/value";
import { proposePatch } from "./propose";
import { fieldsOf } from "./shapes";

/** A step that is not in the profile yet. */
export interface DraftedStep {
  /** Where the version is. */
  at: string;
  from: Version;
  to: Version;
  patch: Operation[];
  /** What running it showed, and what to look at. */
  findings: string[];
}

const VERSION_NAME = /^&?_*(save|schema|data|format|file)?_?ver(sion)?$|^v$/i;
const MAX_LISTED = 5;

function versionPlace({ root, format }: Save): string {
  const top = fieldsOf([root], []);
  const fields = [...top, ...top.flatMap(({ values, path }) => fieldsOf(values, path))];
  const guess = fields.find(({ path }) => VERSION_NAME.test(path.at(-1) as string));
  const at = format.version?.at ?? (guess && pointerOf(guess.path));
  if (at === undefined) throw new SaveError("the save shows no version", 'Give "version": {"at": …} in the profile');
  return at;
}

function versionAt(at: string, { root, format }: Save): Version {
  const version = versionOf(root, { ...format, version: { default: 0, ...format.version, at } });
  if (version !== undefined) return version;
  throw new SaveError("the version cannot be read", 'Give "order" or "default" in the profile', { path: at });
}

/** A step with nothing in it yet, from the save's version to the next. */
export function emptyStep(save: Save): DraftedStep {
  const at = versionPlace(save);
  const from = versionAt(at, save);
  const { order } = save.format.version ?? {};
  const known = [...(save.format.migrations ?? []).map((step) => step.from), latestVersion(save.format) ?? from];
  const later = known.filter((version) => compareVersions(version, from, order) > 0);
  const to = later.sort((a, b) => compareVersions(a, b, order))[0] ?? versionAfter(from, order);
  if (to === undefined) throw new SaveError(`no version follows ${from}`, 'Add the new one to "order"');
  return { at, from, to, patch: [], findings: [] };
}

/** Proposes the step from the older of two saves to the newer, and runs it. */
export function draftStep(old: Save, recent: Save): DraftedStep {
  const place = attempt(() => versionPlace(recent));
  const at = place instanceof SaveError ? versionPlace(old) : place;
  const [from, to] = [versionAt(at, old), versionAt(at, recent)];
  const difference = compareVersions(from, to, recent.format.version?.order);
  if (difference > 0) return draftStep(recent, old);
  if (difference === 0)
    throw new SaveError(`both saves are at version ${from}`, "Give one that a later version of the game wrote");
  const ignored = [parsePath(at), old.seal.path, recent.seal.path].filter((path) => path !== undefined);
  const { patch, root, doubts } = proposePatch(old.root, recent.root, old.document.scope, ignored);
  const refusals = draftOf(old, root).concerns.filter(({ kind }) => kind === "refusal");
  const findings = [remainder(root, recent.root, ignored), ...refusals.map((each) => describeProblem(each)), ...doubts];
  return { at, from, to, patch, findings };
}

function remainder(migrated: Value, wanted: Value, ignored: Path[]): string {
  const isIgnored = (path: string): boolean =>
    ignored.some((each) => pointerOf(each) === path && valueAt(wanted, each));
  const paths = Array.from(changesBetween(migrated, wanted), ({ place }) => place.path).filter(
    (path) => !isIgnored(path),
  );
  if (!paths.length) return "Run on the old save, it gives exactly the new one.";
  const listed =
    paths
      .slice(0, MAX_LISTED)
      .map((path) => path || "/")
      .join(", ") + (paths.length > MAX_LISTED ? ", …" : "");
  return `Run on the old save, it leaves ${counted(paths.length, "difference")} from the new one, which may come from play: ${listed}.`;
}
