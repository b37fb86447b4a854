import { parsePath, valueAt } from "../patch/path";
import { shorten } from "../problem";
import type { Badge, Summary, SummaryField } from "../profile/summary";
import { Place } from "../readable/place";
import { preview } from "../readable/to-json";
import { isContainer, isNumber, type Value } from "../value/value";
import { dataUrl, holdsPicture, pictureIn } from "./picture";
import { durationOf, formatDuration, momentOf, wordsOf } from "./time";

/** A save at a glance, as a game's slot list would show it. */
export interface Card {
  name?: string;
  /** A data URL. */
  thumbnail?: string;
  facts: { label: string; text: string; path: string }[];
  badges: string[];
}

interface Found {
  value: Value;
  path: string;
  name: string;
}

type Guess = (value: Value, words: string) => boolean;
const text =
  (pattern: RegExp): Guess =>
  (value, words) =>
    pattern.test(words) && value.kind === "text";
const number =
  (pattern: RegExp): Guess =>
  (value, words) =>
    pattern.test(words) && isNumber(value);

/** How a field is recognised when the profile does not say where it is. */
const GUESSES: Record<SummaryField, Guess> = {
  name: text(/^((slot|save|player|character|profile) name|name)$/),
  thumbnail: (value, words) =>
    /thumb|preview|screenshot|image|picture/.test(words) && holdsPicture(value) !== undefined,
  playtime: number(/^(total )?(playtime|play time|time played)( seconds| ms| msec)?$/),
  location: text(/^(current )?(scene|location|map|level|area|room|zone)( name| path| id)?$/),
  currency: number(/^(gold|coins?|currency|money|cash|geo|credits)$/),
  health: number(/^(current )?(health|hp)$/),
  maxHealth: number(/^(max (health|hp)|(health|hp) max)$/),
  savedAt: (value, words) =>
    /^(saved at|last saved|save (time|date)|timestamp)/.test(words) && momentOf(value, words) !== undefined,
  saveCount: number(/^save count$/),
};
const MAX_LEVELS = 3;
const MAX_KEYS = 1500;
const MAX_THUMBNAIL_BYTES = 2_000_000;

/** The named values near the top of a save, shallowest first. */
function nearTheTop(root: Value): Found[] {
  const found: Found[] = [];
  let level = [{ value: root, place: Place.ROOT }];
  for (let depth = 0; depth < MAX_LEVELS; depth++) {
    level = level.flatMap(({ value, place }) => {
      if (value.kind !== "dict" || found.length + value.entries.length > MAX_KEYS) return [];
      return [...value.entries].flatMap(({ key, value: child }, index) => {
        if (key?.kind !== "text") return [];
        const childPlace = place.child(value, index);
        found.push({ value: child, path: childPlace.path, name: key.text });
        return isContainer(child) ? [{ value: child, place: childPlace }] : [];
      });
    });
  }
  return found;
}

export function cardOf(root: Value, summary: Summary | undefined): Card {
  const candidates = summary ? [] : nearTheTop(root).map((found) => ({ ...found, words: wordsOf(found.name) }));
  const find = (field: SummaryField): Found | undefined => {
    if (!summary) return candidates.find(({ value, words }) => GUESSES[field](value, words));
    for (const path of [summary[field] ?? []].flat()) {
      const value = valueAt(root, parsePath(path));
      if (value && value.kind !== "null") return { value, path, name: path };
    }
    return undefined;
  };
  const plain = ({ value }: Found): string => (value.kind === "text" ? shorten(value.text) : preview(value));
  const fact = (
    label: string,
    field: SummaryField,
    show: (found: Found) => string | undefined = plain,
  ): Card["facts"] => {
    const found = find(field);
    return found ? [{ label, text: show(found) ?? plain(found), path: found.path }] : [];
  };
  const [name, thumbnail, maxHealth, currency] = [find("name"), find("thumbnail"), find("maxHealth"), find("currency")];
  const picture = thumbnail && pictureIn(thumbnail.value);
  const currencyName = summary || !currency ? "currency" : wordsOf(currency.name);
  return {
    name: name && plain(name),
    thumbnail: picture && picture.bytes.length <= MAX_THUMBNAIL_BYTES ? dataUrl(picture) : undefined,
    facts: [
      ...fact(
        "Playtime",
        "playtime",
        ({ value, name }) =>
          durationOf(value, name) ?? (isNumber(value) ? formatDuration(Number(value.text)) : undefined),
      ),
      ...fact("Location", "location"),
      ...fact(currencyName[0].toUpperCase() + currencyName.slice(1), "currency"),
      ...fact("Health", "health", (health) => (maxHealth ? `${plain(health)} / ${plain(maxHealth)}` : undefined)),
      ...fact("Last saved", "savedAt", ({ value }) => momentOf(value, "time")),
      ...fact("Save count", "saveCount"),
    ],
    badges: (summary?.badges ?? []).flatMap((badge) => badgeText(root, badge) ?? []),
  };
}

function badgeText(root: Value, { label, at, equals }: Badge): string | undefined {
  const value = valueAt(root, parsePath(at));
  const held =
    value?.kind === "bool"
      ? value.value
      : value?.kind === "text"
        ? value.text
        : value && isNumber(value)
          ? Number(value.text)
          : undefined;
  if (equals !== undefined) return held === equals ? label : undefined;
  if (typeof held === "number" && held > 1) return `${label} ${held}`;
  return held === true || held === 1 ? label : undefined;
}
