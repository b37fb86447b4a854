import { type Card, cardOf } from "../insight/card";
import { parsePath, valueAt } from "../patch/path";
import type { Save } from "../save/save";
import { type FloatValue, type IntValue, isNumber } from "../value/value";

/** One way of telling how far a save has come. */
export interface Measure {
  /** As a sentence names it. */
  name: string;
  amount: number | bigint;
  text: string;
  /** The profile says that the game goes by it. */
  isRule?: boolean;
}

/** The slot card's facts that grow with play, the most trustworthy first. */
const GROWING = { "Save count": "save count", "Last saved": "clock", Playtime: "playtime" };

/** A count of ticks has more digits than a double. */
const amountOf = (number: IntValue | FloatValue): number | bigint =>
  number.kind === "int" ? BigInt(number.text) : number.value;

/** What the profile's `keepHigher` points at, if that is a number or an ISO date. */
function ruleOf({ root, format: { keepHigher: name } }: Save): Measure[] {
  const value = name === undefined ? undefined : valueAt(root, parsePath(name));
  if (name === undefined || !value) return [];
  if (isNumber(value)) return [{ name, amount: amountOf(value), text: value.text, isRule: true }];
  if (value.kind !== "text" || !/^\d{4}-\d\d-\d\d/.test(value.text)) return [];
  const amount = Date.parse(value.text);
  return amount ? [{ name, amount, text: value.text, isRule: true }] : [];
}

export function progressOf(save: Save, card: Card = cardOf(save.root, save.format.summary)): Measure[] {
  const { root, format } = save;
  const { keepHigher } = format;
  const measures = ruleOf(save);
  for (const [label, name] of Object.entries(GROWING)) {
    const fact = card.facts.find((each) => each.label === label);
    const value =
      fact &&
      !(measures.length && fact.path === keepHigher && measures[0].isRule) &&
      valueAt(root, parsePath(fact.path));
    if (!value) continue;
    // A time is shown with its largest unit first, so its digits order it.
    const amount = isNumber(value) ? amountOf(value) : Number(fact.text.replace(/\D/g, "") || Number.NaN);
    if (!Number.isNaN(amount)) measures.push({ name, amount, text: fact.text, isRule: fact.path === keepHigher });
  }
  return measures.sort((a, b) => Number(!!b.isRule) - Number(!!a.isRule));
}

interface Lead {
  /** 0 or 1: which of the two is ahead. */
  side: number;
  ahead: Measure;
  behind: Measure;
}

/** The measures that both saves have and that differ, the most trustworthy first. */
export function leadsBetween(first: Measure[], second: Measure[]): Lead[] {
  return first.flatMap((one) => {
    const other = second.find(({ name }) => name === one.name);
    if (!other || !(other.amount < one.amount || other.amount > one.amount)) return [];
    return one.amount > other.amount ? { side: 0, ahead: one, behind: other } : { side: 1, ahead: other, behind: one };
  });
}

export const describeLead = ({ ahead, behind }: Lead): string => `${ahead.name} ${ahead.text} against ${behind.text}`;
