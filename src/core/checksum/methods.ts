import { keyBytes } from "../layers/keys";
import { ALGORITHM_NAMES, ALGORITHMS, hasHmac } from "./algorithms";
import { FORM_NAMES, FORMS, isRaw } from "./forms";
import type { Lookalike } from "./lookalike";
import type { Method } from "./recipe";

const PREFIX = /^([\w-]+[:=$] ?|0x)/;
const SEPARATORS = ["|", ":"];

/** The methods that could have made something of this look, the likeliest first. */
export function methodsFor(lookalike: Lookalike, key: string | undefined): Method[] {
  const spellings = spellingsOf(lookalike);
  const keyed = key ? secretUses(key) : [];
  const whole = spellings.filter(({ length }) => !length);
  const hmacFits = ({ algorithm, secret }: Method): boolean => secret !== "hmac" || (!!algorithm && hasHmac(algorithm));
  return [
    ...[{}, ...keyed].flatMap((use) => spellings.map((spelling) => ({ ...spelling, ...use }))),
    ...whole.filter(({ form }) => !isRaw(form)).map((spelling): Method => ({ ...spelling, encoding: "utf16le" })),
  ].filter(hmacFits);
}

function secretUses(key: string): Method[] {
  const keyForms = (["sha256", "hex", "base64"] as const).filter((form) => keyBytes(key, form));
  const salts = ["salt-after", "salt-before"] as const;
  return [
    { secret: "hmac" },
    ...salts.map((secret) => ({ secret })),
    ...keyForms.map((keyForm): Method => ({ secret: "hmac", keyForm })),
    ...SEPARATORS.flatMap((separator) => salts.map((secret) => ({ secret, separator }))),
  ];
}

const patterns = new Map<string, RegExp>();

function fits(text: string, pattern: string | undefined): boolean {
  if (!pattern) return false;
  if (!patterns.has(pattern)) patterns.set(pattern, new RegExp(`^(?:${pattern})$`));
  return (patterns.get(pattern) as RegExp).test(text);
}

function spellingsOf({ text, isRaw: areBytes }: Lookalike): Method[] {
  const prefix = areBytes || (/=$/.test(text) && !/[:$]/.test(text)) ? undefined : PREFIX.exec(text)?.[0];
  const digits = text.slice(prefix?.length);
  const forms = FORM_NAMES.filter((form) => isRaw(form) === areBytes);
  const [whole, shortened]: Method[][] = [[], []];
  for (const algorithm of ALGORITHM_NAMES) {
    const { size } = ALGORITHMS[algorithm];
    for (const form of forms) {
      const method = { algorithm, form, ...(prefix && { prefix }) };
      const isUnlikeGodot = algorithm.startsWith("godot") && form === "signed-number" && !digits.startsWith("-");
      if (fits(digits, FORMS[form].pattern(size)) && !isUnlikeGodot) whole.push(method);
      const kept = form === "raw" ? digits.length : form === "hex" || form === "hex-upper" ? digits.length / 2 : 0;
      const mayBeShortened = size > 4 && size <= 32 && kept >= 4 && kept < size && Number.isInteger(kept);
      if (mayBeShortened && fits(digits, FORMS[form].pattern(kept)))
        shortened.push({ ...method, length: digits.length });
    }
  }
  return [...whole, ...shortened];
}
