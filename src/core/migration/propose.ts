import { distance } from "fastest-levenshtein";
import { applyPatch } from "../patch/apply";
import { type Operation, wildcardsIn } from "../patch/operation";
import { type Path, startsWith } from "../patch/path";
import { attempt, SaveError } from "../problem";
import { pointerOf, WILDCARD } from "../readable/place";
import { toJson } from "../readable/to-json";
import { sameValue } from "../value/equal";
import type { Scope } from "../value/rules";
import { isContainer, isNumber, type Value } from "../value/value";
import { compareShapes, type Field, fieldsOf, type Gaps } from "./shapes";

export interface Proposal {
  patch: Operation[];
  /** The old save after the patch. */
  root: Value;
  /** Guesses that the two saves cannot confirm. */
  doubts: string[];
}

const MAX_MOVES = 200;
/** The evidence that a move needs, and the evidence that leaves no doubt. */
const EVIDENCE = { enough: 2, certain: 3 };

/** A patch that gives `before` the shape of `after`. Values that differ are taken for play, and left alone. */
export function proposePatch(before: Value, after: Value, scope: Scope, ignored: Path[]): Proposal {
  const proposal: Proposal = { patch: [], root: before, doubts: [] };
  const gaps = (): Gaps => compareShapes(proposal.root, after, ignored);
  /** Only what runs on the old save is kept. */
  const adopt = (...operations: Operation[]): boolean => {
    const patched = attempt(() => applyPatch(proposal.root, scope, operations, { migration: true }));
    if (patched instanceof SaveError) {
      proposal.doubts.push(`${patched.position.path} needs a script, since ${patched.reason}.`);
      return false;
    }
    proposal.patch.push(...operations);
    proposal.root = patched.root;
    return true;
  };

  const tried = new Set<string>();
  /** Fields that fitted another move equally well, as those with equal values do. */
  const contested = new Set<string>();
  while (tried.size < MAX_MOVES) {
    const [move, ...others] = candidateMoves(gaps()).filter(({ label }) => !tried.has(label));
    if (!move) break;
    tried.add(move.label);
    const { from, to, parents, evidence } = move;
    const ties = others.filter((other) => other.evidence === evidence && (other.from === from || other.to === to));
    for (const tie of ties) for (const { path } of [tie.from, tie.to]) contested.add(pointerOf(path));
    const isSure = evidence >= EVIDENCE.certain && ![from, to].some(({ path }) => contested.has(pointerOf(path)));
    const makeRoom = parents.map(
      (parent): Operation => ({ op: "default", path: parent.path, value: { members: [] }, before: parent.before }),
    );
    if (adopt(...makeRoom, { op: "move", from: from.path, path: to.path, before: to.before }) && !isSure)
      proposal.doubts.push(`The move of ${move.label} is a guess.`);
  }

  const { gone, fresh, retyped } = gaps();
  for (const { path, values } of retyped) adopt({ op: "convert", path, to: values[0].type.name });
  for (const { path, values, before, isEverywhere } of fresh) {
    if (!isEverywhere) proposal.doubts.push(`Only some items have ${pointerOf(path)}, so it gets no default.`);
    else if (adopt({ op: "default", path, value: toJson(values[0]), before }) && !values.every(isBlank))
      proposal.doubts.push(
        `The default of ${pointerOf(path)} is what the new save holds, which play may have changed.`,
      );
  }
  for (const { path, isEverywhere } of gone) {
    if (isEverywhere) adopt({ op: "remove", path });
    else proposal.doubts.push(`No new item has ${pointerOf(path)}, but only some old ones do, so it stays.`);
  }
  return proposal;
}

/** A value that many things have, and that therefore identifies none. */
function isBlank(value: Value): boolean {
  if (isContainer(value)) return value.entries.length === 0;
  return isNumber(value) ? Number(value.text) === 0 : value.kind !== "text" || value.text === "";
}

/** A field and those inside it, each with the fields that lead to it. */
function withInner(field: Field, parents: Field[] = []): { field: Field; parents: Field[] }[] {
  const inner = field.values.every(({ kind }) => kind === "dict") ? fieldsOf(field.values, field.path) : [];
  return [{ field, parents }, ...inner.flatMap((each) => withInner(each, [...parents, field]))];
}

/** The best first, and of equals the outermost. */
function candidateMoves({ gone, fresh }: Gaps) {
  const isOnlyOne = (field: Field, among: Field[]): boolean =>
    among.filter((other) => sameParent(other, field) && other.values[0].kind === field.values[0].kind).length === 1;
  const targets = fresh.flatMap((field) => withInner(field));
  return gone
    .flatMap((field) => withInner(field))
    .flatMap(({ field: from }) =>
      targets.flatMap(({ field: to, parents }) => {
        if (!rangeAlike(from.path, to.path)) return [];
        const takesItsPlace = sameParent(from, to) && isOnlyOne(from, gone) && isOnlyOne(to, fresh);
        const evidence = evidenceFor(from, to, takesItsPlace);
        const label = `${pointerOf(from.path)} to ${pointerOf(to.path)}`;
        return evidence >= EVIDENCE.enough ? [{ from, to, parents, evidence, label }] : [];
      }),
    )
    .sort(
      (a, b) =>
        b.evidence - a.evidence || a.from.path.length + a.to.path.length - b.from.path.length - b.to.path.length,
    );
}

const sameParent = (a: Field, b: Field): boolean => pointerOf(a.path.slice(0, -1)) === pointerOf(b.path.slice(0, -1));

/** Wildcards pair in order, so both paths must range over the same items. */
const rangeAlike = (from: Path, to: Path): boolean =>
  wildcardsIn(from) === wildcardsIn(to) && startsWith(to, from.slice(0, from.lastIndexOf(WILDCARD) + 1));

function evidenceFor(from: Field, to: Field, takesItsPlace: boolean): number {
  const [old, now] = [from.values[0], to.values[0]];
  if (old.kind !== now.kind && (isContainer(old) || isContainer(now))) return 0;
  const [oldName, newName] = [from, to].map(({ path }) =>
    (path.at(-1) as string).toLowerCase().replace(/[^\p{L}\p{N}]/gu, ""),
  );
  const isSimilar =
    oldName.includes(newName) || newName.includes(oldName) || distance(oldName, newName) <= oldName.length / 3;
  const byName = oldName === newName ? 3 : Number(isSimilar);
  const isEqual = from.values.every((value, index) => index >= to.values.length || isSame(value, to.values[index]));
  const isTelling = !from.values.every(isBlank);
  // A new field that starts at zero has not taken over an old one's amount.
  const byPlace = takesItsPlace && (isEqual || !to.values.every(isBlank)) ? 2 : 0;
  const evidence = byName + (isEqual ? (isTelling ? 3 : 1) : 0) + Math.max(byPlace, sharesKeys(from, to) ? 2 : 0);
  // Moving a whole container beats moving its parts one by one.
  return evidence >= EVIDENCE.enough && sharesKeys(from, to) ? evidence + 6 : evidence;
}

const isSame = (a: Value, b: Value): boolean =>
  sameValue(a, b, true) || (isNumber(a) && isNumber(b) && Number(a.text) === Number(b.text));

function sharesKeys(from: Field, to: Field): boolean {
  const namesIn = ({ values }: Field): string[] => {
    const inner = values.flatMap((value) =>
      value.kind === "list" && value.entries.length ? [value.entries.valueAt(0)] : [value],
    );
    return fieldsOf(inner, []).map(({ path }) => path[0]);
  };
  const [old, now] = [namesIn(from), new Set(namesIn(to))];
  const shared = old.filter((name) => now.has(name)).length;
  return shared > 0 && shared * 2 >= Math.max(old.length, now.size);
}
