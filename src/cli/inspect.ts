import { comparisonOf, describeChange, digestTest, visibleChanges } from "../core/insight/compare";
import { formatBytes, formatGrowth, type Size, sizeInWords, sizesOf } from "../core/insight/sizes";
import { withoutPause } from "../core/insight/slow";
import { makePatch } from "../core/patch/make";
import { formatPatch } from "../core/patch/operation";
import { UsageError } from "../core/problem";
import { type CommonOptions, EXIT, openFile } from "./context";
import { print, printJsonLine, printLine, say } from "./terminal";

export async function diff(
  a: string,
  b: string,
  options: CommonOptions & { patch?: boolean; hideVolatile?: boolean },
): Promise<number> {
  const [before, after] = [await openFile(a, options), await openFile(b, options)];
  const comparison = comparisonOf(before, after, options.hideVolatile ?? false);
  let differs = false;
  if (options.patch) {
    // Signing writes the digest, so a patch never does.
    const isDigest = digestTest(before.seal.path, after.seal.path);
    const operations = makePatch(
      comparison.before,
      comparison.after,
      before.document.scope,
      (place, value) => isDigest(place) || comparison.isHidden(place, value),
    );
    print(formatPatch(operations));
    differs = operations.length > 0;
  } else {
    for (const change of visibleChanges(comparison)) {
      printLine(describeChange(change, comparison.after));
      differs = true;
    }
  }
  return differs ? EXIT.problem : EXIT.fine;
}

/** Below this share of the whole, a path is left out of the table for people. */
const MIN_SHARE = 0.005;

export async function size(
  file: string,
  options: CommonOptions & { against?: string; depth?: string; json?: boolean },
): Promise<number> {
  const depth = Number(options.depth ?? 4);
  if (!Number.isInteger(depth) || depth < 1)
    throw new UsageError(`--depth ${options.depth} is not a number of levels`, "Use 1 or more");
  const save = await openFile(file, options);
  const other = options.against === undefined ? undefined : await openFile(options.against, options);
  const whole = withoutPause(sizesOf(save.root, [], depth, other?.root));
  const { budget } = save.format;
  const bytes = save.bytes.length;
  if (options.json)
    printJsonLine({
      file,
      bytes,
      budget: budget ?? null,
      paths: flattened(whole, 0).map(({ children: _, hasChildren: __, name: ___, ...row }) => row),
    });
  else {
    printLine(
      `${file}: ${formatBytes(bytes)}${other ? `, ${formatGrowth(bytes - other.bytes.length)} against ${options.against}` : ""}`,
    );
    for (const row of flattened(whole, whole.bytes * MIN_SHARE)) printLine(tableRow(row, whole));
  }
  if (budget !== undefined && bytes > budget)
    say(`${file}: Warning: ${formatBytes(bytes)} is over the budget of ${formatBytes(budget)}.`);
  return EXIT.fine;
}

function flattened({ children }: Size, minBytes: number): Size[] {
  return children
    .filter(({ bytes, growth = 0 }) => Math.max(bytes, Math.abs(growth)) >= minBytes)
    .flatMap((child) => [child, ...flattened(child, minBytes)]);
}

function tableRow(row: Size, whole: Size): string {
  const { bytes, growth, holds } = sizeInWords(row);
  const share = `${Math.round((100 * row.bytes) / whole.bytes)}%`;
  const columns = [bytes.padStart(9), share.padStart(4), ...(row.growth === undefined ? [] : [growth.padStart(9)])];
  return [...columns, row.path, holds].join("  ").trimEnd();
}
