import { createHash } from "node:crypto";
/** One C# file. `path` is relative to the game's project, with forward slashes. */
export interface Source {
  readonly path: string;
  readonly text: string;
}

/** Without Unity's editor scripts and any copy of Newtonsoft's source, which would pass for the game's classes and settings. */
export function gameCodeIn(sources: readonly Source[]): Source[] {
  const isUnity = sources.some(({ text }) => /\bUnity(Engine|Editor)\b/.test(text));
  return sources.filter(
    ({ path, text }) => !(isUnity && /(^|\/)Editor\//.test(path)) && !/^\s*namespace Newtonsoft\./m.test(text),
  );
}

const STRING_OR_COMMENT = /(?:@\$?|\$@)"(?:[^"]|"")*"|"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)+'|\/\/.*|\/\*[\s\S]*?\*\//g;

export function withoutComments(text: string): string {
  return text.replace(STRING_OR_COMMENT, (match) => (match.startsWith("/") ? " " : match));
}

/** `code` without the prefixes that make no difference to what a name means, and with its strings as they are. */
export function unqualified(code: string, ...others: string[]): string {
  const prefix = ["System", "UnityEngine", ...others].join("|");
  return code.replace(new RegExp(String.raw`("(?:[^"\\]|\\.)*")|\b(?:${prefix})\.`, "g"), "$1");
}

const digestOf = (text: string): string => createHash("sha256").update(text).digest("hex");

/** Comments and layout do not count. The second part is of the strings, whose spaces do. */
export function hashOfCode(code: string): string {
  const bare = withoutComments(code);
  const strings = bare.match(STRING_OR_COMMENT)?.join().replaceAll("\r", "") ?? "";
  return digestOf(bare.replace(/\s+/g, "")).slice(0, 16) + digestOf(strings).slice(0, 8);
}

const EXCERPT_LENGTH = 160;
/** Where such a string ends takes a parser to tell, so it is taken to reach the last quote. */
const STRING_IN_INTERPOLATION = /(?:\$@?|@\$)"[^"]*\{[^"}]*".*"/s;

/** Code on one line for the model file. Strings are left out, since one may be a key or a salt. */
export function excerpt(code: string): string {
  const line = code
    .replace(STRING_IN_INTERPOLATION, '$$""')
    .replace(STRING_OR_COMMENT, (match) => (match.startsWith("/") ? " " : '"…"'))
    .replace(/\s+/g, " ");
  return line.length > EXCERPT_LENGTH ? `${line.slice(0, EXCERPT_LENGTH)}…` : line;
}

export const wordsIn = (text: string): string[] => text.match(/[\p{L}_][\p{L}\d_]*/gu) ?? [];

/** What a desktop player build defines. */
const PLAYER_SYMBOLS = /^(true|UNITY_STANDALONE|UNITY_\d+(_\d+)?_OR_NEWER|CSHARP_7_3_OR_NEWER)$/;

/** The symbols that the file's `#if` lines ask about, and that a desktop player build may or may not define. */
export function openSymbolsIn(text: string): string[] {
  const conditions = withoutComments(text).match(/(?<=^\uFEFF?[ \t]*#\s*(?:el)?if\b).*/gm) ?? [];
  return conditions.flatMap(wordsIn).filter((symbol) => symbol !== "false" && !PLAYER_SYMBOLS.test(symbol));
}

function holds(condition: string, isDefined: (symbol: string) => boolean): boolean {
  let text = condition.replace(/\w+/g, (symbol) => String(Number(isDefined(symbol)))).replace(/\s/g, "");
  const flat = (part: string): string => {
    const compared = part
      .replace(/(!+)([01])/g, (_, nots: string, bit) => String((nots.length + Number(bit)) % 2))
      .replace(/([01])([=!])=([01])/g, (_, a, operator, b) => String(Number((a === b) === (operator === "="))));
    return String(Number(compared.split("||").some((all) => !all.includes("0"))));
  };
  while (/\([^()]*\)/.test(text)) text = text.replace(/\(([^()]*)\)/g, (_, inner) => flat(inner));
  return flat(text) === "1";
}

/** The code that the compiler sees: no comments, no directives, and only the active side of each `#if`. */
export function activeCode(text: string, symbols: readonly string[]): string {
  const defined = new Set(symbols);
  const isDefined = (symbol: string): boolean => defined.has(symbol) || PLAYER_SYMBOLS.test(symbol);
  const open: { active: boolean; taken: boolean }[] = [];
  const lines = withoutComments(text.replace(/^\uFEFF/, "")).split(/\r?\n/);
  return lines
    .filter((line) => {
      const [, directive, rest = ""] = /^\s*#\s*(\w+)(.*)/.exec(line) ?? [];
      if (directive === "if") open.push({ active: false, taken: false });
      const branch = open.at(-1);
      if (branch && (directive === "if" || directive === "elif" || directive === "else")) {
        branch.active = !branch.taken && (directive === "else" || holds(rest, isDefined));
        branch.taken ||= branch.active;
      } else if (directive === "endif") open.pop();
      const isActive = open.every(({ active }) => active);
      if (directive === "define" && isActive) defined.add(rest.trim());
      return !directive && isActive;
    })
    .join("\n");
}
