import type { Value } from "../value/value";

const MOMENT_NAME = /(^| )(at|date|time|timestamp|saved|created|modified|updated|ticks|unix|epoch|utc)( |$)/;
const DURATION_NAME =
  /(^| )(playtime|play time|time played|played|duration|elapsed|seconds|secs|total time|game time|best times?)( |$)/;
const ISO_MOMENT = /^\d{4}-\d\d-\d\d[T ]\d\d:\d\d(:\d\d(\.\d+)?)?(Z|[+-]\d\d:\d\d)?$/;
/** Seconds from the year 1 to 1970, for .NET's ticks. */
const TICKS_EPOCH = 62_135_596_800;
/** A number is taken for a moment only if it lands between 2000 and 2100. */
const [EARLIEST, LATEST] = [946_684_800, 4_102_444_800];

/** `lastSaved` and `last_saved` both as `last saved`. */
export function wordsOf(name: string): string {
  return name
    .replace(/([a-z\d])([A-Z])/g, "$1 $2")
    .replace(/[\W_]+/g, " ")
    .trim()
    .toLowerCase();
}

export function formatDuration(seconds: number): string {
  const whole = Math.floor(seconds);
  return [Math.floor(whole / 3600), Math.floor(whole / 60) % 60, whole % 60]
    .map((part) => String(part).padStart(2, "0"))
    .join(":");
}

/** The moment that a value stands for, if it looks like one. A number needs a `name` that says so. */
export function momentOf(value: Value, name: string): string | undefined {
  if (value.kind === "text") {
    if ((value.origin && value.origin.end - value.origin.start > 64) || !ISO_MOMENT.test(value.text)) return undefined;
    const hasZone = /(Z|[+-]\d\d:\d\d)$/.test(value.text);
    return hasZone ? formatMoment(Date.parse(value.text) / 1000) : value.text.slice(0, 19).replace("T", " ");
  }
  if ((value.kind !== "int" && value.kind !== "float") || !MOMENT_NAME.test(wordsOf(name))) return undefined;
  const number = Number(value.text);
  const seconds = [number, number / 1000, number / 1e7 - TICKS_EPOCH].find((each) => each > EARLIEST && each < LATEST);
  return seconds === undefined ? undefined : formatMoment(seconds);
}

function formatMoment(seconds: number): string | undefined {
  return Number.isNaN(seconds)
    ? undefined
    : `${new Date(seconds * 1000).toISOString().slice(0, 19).replace("T", " ")} UTC`;
}

export function durationOf(value: Value, name: string): string | undefined {
  const words = wordsOf(name);
  if ((value.kind !== "int" && value.kind !== "float") || !DURATION_NAME.test(words)) return undefined;
  const seconds = Number(value.text) / (/ (ms|msec|millis|milliseconds)$/.test(words) ? 1000 : 1);
  return seconds >= 0 && seconds < EARLIEST ? formatDuration(seconds) : undefined;
}
