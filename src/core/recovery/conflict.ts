import type { Copy } from "./copy";
import { describeLead, leadsBetween } from "./progress";

/** Which of two copies of a save from different devices to keep. */
export interface Ruling {
  /** 0 or 1. Left out if nothing decides. */
  keep?: number;
  reason: string;
  warnings: string[];
}

/** `names` are what the two are called in the sentences. */
export function ruleOn(copies: [Copy, Copy], names: [string, string]): Ruling {
  const leads = leadsBetween(copies[0].progress, copies[1].progress);
  const against = (keep: number | undefined): string[] =>
    leads.filter(({ side }) => side !== keep).map((lead) => `${names[lead.side]} is ahead by ${describeLead(lead)}.`);
  const doubts = copies.flatMap(({ health, state }, side) =>
    health === "intact" ? [] : [`${names[side]}: ${state}.`],
  );

  const [isFirstDamaged, isSecondDamaged] = copies.map(({ health }) => health === "damaged");
  if (isFirstDamaged !== isSecondDamaged) {
    const keep = isFirstDamaged ? 1 : 0;
    return {
      keep,
      reason: `Keep ${names[keep]}: the game cannot load the other.`,
      warnings: [...doubts, ...against(keep)],
    };
  }
  if (isFirstDamaged) return { reason: "The game can load neither.", warnings: [...against(undefined), ...doubts] };
  const rule = leads.find(({ ahead }) => ahead.isRule);
  if (rule) {
    const reason = `Keep ${names[rule.side]}: it is ahead by ${describeLead(rule)}.`;
    return { keep: rule.side, reason, warnings: [...against(rule.side), ...doubts] };
  }
  const tied = copies.map(({ progress }) => progress.find(({ isRule }) => isRule));
  const reason =
    tied[0] && tied[1]
      ? `Both have ${tied[0].name} ${tied[0].text}, so the rule does not decide.`
      : 'No rule decides between them. Give the game\'s as "keepHigher" in the profile.';
  return { reason, warnings: [...against(undefined), ...doubts] };
}
