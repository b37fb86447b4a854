export const SUMMARY_FIELDS = [
  "name",
  "thumbnail",
  "playtime",
  "location",
  "currency",
  "health",
  "maxHealth",
  "savedAt",
  "saveCount",
] as const;
export type SummaryField = (typeof SUMMARY_FIELDS)[number];

export interface Badge {
  label: string;
  at: string;
  equals?: string | number | boolean;
}

/** Where the slot card finds its fields. */
export type Summary = Partial<Record<SummaryField, string | string[]>> & { badges?: Badge[] };
