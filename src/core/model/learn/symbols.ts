import { wordsIn } from "../csharp/text";
import type { Gap, MemberEntry, ModelFile } from "../file";

const differ = (a: unknown, b: unknown): boolean => JSON.stringify(a) !== JSON.stringify(b);

/** A gap for each class of `file` that is otherwise in `other`, the model with `symbol` defined. */
export function gapsForSymbol(symbol: string, file: ModelFile, other: ModelFile): Gap[] {
  const gapsAt = ({ unmodelled }: ModelFile, name: string): string[] =>
    unmodelled.filter(({ at }) => at === name).map(({ kind, source, hash }) => `${kind} ${hash ?? source}`);
  const isOtherwise = (type: string): boolean =>
    (file.types[type]?.kind !== "class" && differ(file.types[type], other.types[type])) ||
    differ(gapsAt(file, type), gapsAt(other, type));
  return Object.entries(file.types).flatMap(([at, own]): Gap[] => {
    const theirs = other.types[at];
    if (own.kind !== "class" || theirs?.kind !== "class") return [];
    const gap: Gap = { at, kind: "symbol", source: symbol, rule: null };
    if (differ({ ...own, members: [] }, { ...theirs, members: [] }) || isOtherwise(at)) return [gap];
    const isAffected = (member: MemberEntry): boolean =>
      differ(
        ...([own, theirs].map(({ members }) => members.find(({ name }) => name === member.name)) as [unknown, unknown]),
      ) || [`${at}.${member.name}`, ...wordsIn(member.type)].some(isOtherwise);
    const involves = [...new Set([...own.members, ...theirs.members].filter(isAffected).map(({ name }) => name))];
    return involves.length ? [{ ...gap, involves }] : [];
  });
}
