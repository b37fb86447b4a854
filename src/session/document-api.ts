import { digestTest } from "../core/insight/compare";
import { lintText } from "../core/insight/lint";
import { pictureIn } from "../core/insight/picture";
import { sizeOf } from "../core/insight/sizes";
import { entityAround } from "../core/model/registry";
import { applyPatch } from "../core/patch/apply";
import { makePatch } from "../core/patch/make";
import { formatPatch } from "../core/patch/operation";
import { locate, parsePath } from "../core/patch/path";
import { revertChange } from "../core/patch/revert";
import { describeProblem, type Problem, SaveError } from "../core/problem";
import { formatJson, inlineJson, printable } from "../core/readable/format";
import { TYPE_CHANGE } from "../core/readable/from-json";
import { EditSite, pointerOf } from "../core/readable/place";
import { toJson } from "../core/readable/to-json";
import { applyText } from "../core/save/edit";
import { draftAs, type Form, resetTo } from "../core/save/entities";
import { draftForBuild } from "../core/save/other-build";
import { sameValue } from "../core/value/equal";
import type { Value } from "../core/value/value";
import { Browser } from "./browser";
import { helpFor, namesOf } from "./declared";
import { initialJson } from "./details";
import { editorPatterns } from "./editor-patterns";
import { planEdit } from "./edits";
import { findings, reviewed } from "./review";
import { Session, type Step } from "./session";
import { loadSave, type Source } from "./source";
import { BROWSING_METHODS, type Edit, type EditResult, type Status } from "./view";

/** VS Code does not open more than 50 MB of text, and readable JSON is often twice the size of the save. */
const MAX_TEXT_SOURCE_BYTES = 15_000_000;

const linesFor = (problems: Problem[]): string[] =>
  problems.slice(0, 20).map((problem) => printable(describeProblem(problem)));

/** The types that a value can have there, each with the readable JSON that it starts as. */
const typesAt = ({ rules }: EditSite): { name: string; initial: string }[] =>
  rules.types.map((type) => ({ name: type.name, initial: inlineJson(initialJson(type)) }));

/** Everything that the extension host can ask of an open save. */
export function documentApi(announce: (status: Status) => void) {
  const session = new Session(announce);
  const browser = new Browser(session);
  const find = (path: string) => locate(session.root, parsePath(path), new EditSite(session.save.document.scope, []));
  const withText = (path: string, text: string) =>
    applyText(session.root, session.save.document.scope, parsePath(path), text);

  function returnTo(earlier: Value): EditResult & { step?: Step } {
    const root = [session.save.root, session.root].find((known) => sameValue(earlier, known)) ?? earlier;
    return { notes: [], step: session.advance({ root }) };
  }

  function edit(edit: Edit, revision?: number): EditResult & { step?: Step } {
    if (revision !== undefined && revision < session.stableSince)
      throw new SaveError("the save changed while you were typing", "Make the edit again");
    const { root, save, marks } = session;
    if (edit.kind === "revert") {
      const change = marks.changes.find(
        ({ place, kind }) => place.path === edit.path && (kind === "removed") === !!edit.removed,
      );
      return returnTo(change ? revertChange(root, change) : root);
    }
    if (edit.kind === "reset") {
      const { registry } = save.format;
      const id =
        registry && edit.path !== undefined ? entityAround(registry, root, parsePath(edit.path))?.id : undefined;
      if (edit.path !== undefined && id === undefined) throw new SaveError("this is in no entity", "Select one");
      return returnTo(resetTo(edit.to, save, root, id));
    }
    const notes: Problem[] = [];
    const { operations, focus } = planEdit(edit, root, new EditSite(save.document.scope, notes));
    const patched = applyPatch(root, save.document.scope, operations);
    const result = reviewed(save, root, patched.root);
    return {
      path: focus && pointerOf(focus),
      notes: linesFor([...notes, ...patched.notes, ...result.notes]),
      step: session.advance(result),
    };
  }

  /** Saving a text view asks for the same text several times. */
  let lastReadable: { root: Value; path: string; text: string } | undefined;

  function readable(path: string): string {
    if (lastReadable?.root === session.root && lastReadable.path === path) return lastReadable.text;
    const { value } = find(path);
    if (sizeOf(value) > MAX_TEXT_SOURCE_BYTES) {
      throw new SaveError(
        "this is too large for a text editor",
        "Select a part of it in the tree and use Edit as JSON on that",
        { path },
      );
    }
    lastReadable = { root: session.root, path, text: formatJson(toJson(value)) };
    return lastReadable.text;
  }

  return {
    ...bound(session, [
      "open",
      "reinterpret",
      "followDisk",
      "goTo",
      "commit",
      "currentBytes",
      "backUp",
      "workingKeys",
      "repair",
    ]),
    ...bound(browser, BROWSING_METHODS),
    edit,
    readable,
    prepare: (resign: boolean) => session.prepare(resign),
    prepareAs: (form: Form) => session.prepareFromFile((save) => draftAs(form, save)),
    prepareForBuild: (key: string) => session.prepareFromFile((save) => draftForBuild(save, key)),
    /** Like `prepare`, for edited text of the value at `path`. */
    prepareText(path: string, text: string) {
      const { root, notes } = withText(path, text);
      const isRetyping = ({ message }: Problem): boolean => message.startsWith(TYPE_CHANGE);
      const prepared = session.prepare(false, root);
      return {
        ...prepared,
        concerns: [...linesFor(notes.filter(isRetyping)), ...prepared.concerns],
        notes: [...linesFor(notes.filter((note) => !isRetyping(note))), ...prepared.notes],
      };
    },
    /** The save as it would be with that text. */
    bytesWithText: (path: string, text: string) => session.bytesOf(withText(path, text).root),
    lint(path: string, text: string) {
      const { root, save } = session;
      return lintText(root, save.document.scope, parsePath(path), text, (after) => findings(save, root, after));
    },
    types: (path: string) => typesAt(find(path).site),
    /** What may be typed at `path`, which may not exist yet. */
    completions(path: string) {
      const site = parsePath(path).reduce(
        (above, segment) => above.named(segment),
        new EditSite(session.save.document.scope, []),
      );
      const members = site.quietly(() => browser.additions(path).members) ?? [];
      const help = helpFor(session.save, session.root, parsePath(path));
      // Where the game declares the type, there is none to choose.
      return { types: help ? [] : typesAt(site), members, names: namesOf(help?.enum) };
    },
    editorPatterns: () => editorPatterns(session.save.options.entry),
    picture: (path: string) => pictureIn(find(path).value),
    /** The unsaved changes as a patch file. */
    changesAsPatch: () =>
      formatPatch(
        makePatch(session.save.root, session.root, session.save.document.scope, digestTest(session.save.seal.path)),
      ),
    async compareSizesWith(source: Source | undefined): Promise<void> {
      browser.baseline = source && (await loadSave(source)).root;
    },
  };
}

export type DocumentApi = ReturnType<typeof documentApi>;

function bound<Owner extends object, Name extends keyof Owner>(
  owner: Owner,
  names: readonly Name[],
): Pick<Owner, Name> {
  return Object.fromEntries(names.map((name) => [name, (owner[name] as () => unknown).bind(owner)])) as Pick<
    Owner,
    Name
  >;
}
