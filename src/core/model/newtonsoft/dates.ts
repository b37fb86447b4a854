/** A moment as its text gave it. `offset` is in minutes; "Z" is UTC, and undefined is no zone. */
export interface Moment {
  /** The clock's reading in whole seconds, as milliseconds since 1970. */
  clock: number;
  fraction: string;
  offset?: number | "Z";
}

const MINUTE = 60_000;
const ISO = /^(\d{4}-\d\d-\d\d)T(\d\d:\d\d)(:\d\d)(?:\.(\d{1,7}))?(?:([Zz])|([+-])(\d\d)(?::?(\d\d))?)?$/;
const LOOSE = /^\s*(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d)(?:(:\d\d)(?:\.(\d{1,7}))?)?(?:(Z)|([+-])(\d\d):(\d\d))?)?\s*$/;
const MICROSOFT = /^\/Date\((-?\d{1,15})([+-]\d{4})?\)\/$/;

function momentFrom(match: RegExpExecArray | null): Moment | undefined {
  if (!match) return undefined;
  const [, date, time = "00:00", seconds = ":00", fraction = "", utc, sign, hours, minutes = "0"] = match;
  const clock = Date.parse(`${date}T${time}${seconds}Z`);
  const isRealDay = !date.startsWith("0000") && new Date(`${date}T00:00:00Z`).toJSON()?.startsWith(date);
  if (Number.isNaN(clock) || !isRealDay) return undefined;
  const offset = sign ? (sign === "-" ? -1 : 1) * (Number(hours) * 60 + Number(minutes)) : undefined;
  return { clock, fraction, offset: utc ? "Z" : offset };
}

/** The strings that Newtonsoft takes for dates wherever it has no type to go by. */
export function dateLike(text: string): Moment | undefined {
  if (text.length > 40 || (text[10] !== "T" && text[0] !== "/")) return undefined;
  const [, milliseconds, zone] = MICROSOFT.exec(text) ?? [];
  if (!milliseconds) return momentFrom(ISO.exec(text));
  const clock = Math.floor(Number(milliseconds) / 1000) * 1000;
  return { clock, fraction: String(Number(milliseconds) - clock).padStart(3, "0"), offset: zone ? 0 : "Z" };
}

/** A date member also takes a date alone, or a time without seconds. */
export const parseDate = (text: string): Moment | undefined => dateLike(text) ?? momentFrom(LOOSE.exec(text));
export const isImpossibleDate = (text: string): boolean => !/\d/.test(text) || LOOSE.test(text);

function utcClock({ clock, offset }: Moment): number {
  return typeof offset === "number" ? clock - offset * MINUTE : clock;
}

export const inUtc = (moment: Moment): Moment => ({ ...moment, clock: utcClock(moment), offset: "Z" });

export function localOffset(moment: Moment): number {
  return -Math.round(new Date(utcClock(moment)).getTimezoneOffset());
}

export function inLocalZone(moment: Moment): Moment {
  const offset = localOffset(moment);
  return { ...moment, clock: utcClock(moment) + offset * MINUTE, offset };
}

const two = (number: number | bigint): string => String(number).padStart(2, "0");

export function spellDate({ clock, fraction, offset }: Moment): string {
  const decimals = fraction.replace(/0+$/, "");
  const zone =
    typeof offset === "number"
      ? `${offset < 0 ? "-" : "+"}${two(Math.floor(Math.abs(offset) / 60))}:${two(Math.abs(offset) % 60)}`
      : (offset ?? "");
  return `${new Date(clock).toISOString().slice(0, 19)}${decimals && `.${decimals}`}${zone}`;
}

/** `DateTime.ToString()` in the invariant culture. */
export function invariantDate(moment: Moment): string {
  return spellDate(moment).replace(/^(\d+)-(\d+)-(\d+)T(.{8}).*/, "$2/$3/$1 $4");
}

const TICKS_PER_SECOND = 10_000_000n;
const TIME_SPAN = /^\s*(-)?(?:(\d+)|(?:(\d+)[.:](?=.*:.*:)|(\d+)\.)?(\d+):(\d+)(?::(\d+)(?:\.(\d{1,7}))?)?)\s*$/;

export function parseTimeSpan(text: string): bigint | undefined {
  const match = TIME_SPAN.exec(text);
  if (!match) return undefined;
  const numbers = [match[2] ?? match[3] ?? match[4], match[5], match[6], match[7]].map((part) => BigInt(part ?? 0));
  // With three parts, hours past 23 are read as days, and the others move up with them.
  const startsWithDays = numbers[1] > 23n && /^[^.]*:[^.]*:[^.]*$/.test(text) && match[3] === undefined;
  const [days, hours, minutes, seconds] = startsWithDays ? [...numbers.slice(1), 0n] : numbers;
  const whole = ((days * 24n + hours) * 60n + minutes) * 60n + seconds;
  const ticks = (whole * TICKS_PER_SECOND + BigInt((match[8] ?? "").padEnd(7, "0"))) * (match[1] ? -1n : 1n);
  return hours > 23n || minutes > 59n || seconds > 59n || BigInt.asIntN(64, ticks) !== ticks ? undefined : ticks;
}

export function spellTimeSpan(ticks: bigint): string {
  const size = ticks < 0n ? -ticks : ticks;
  const [seconds, rest] = [size / TICKS_PER_SECOND, size % TICKS_PER_SECOND];
  const days = seconds / 86_400n;
  const clock = [(seconds / 3600n) % 24n, (seconds / 60n) % 60n, seconds % 60n].map(two).join(":");
  return `${ticks < 0n ? "-" : ""}${days ? `${days}.` : ""}${clock}${rest ? `.${String(rest).padStart(7, "0")}` : ""}`;
}
