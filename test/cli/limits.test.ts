import { spawnSync } from "node:child_process";
import { truncateSync } from "node:fs";
import { constants, deflateRawSync, gzipSync } from "node:zlib";
import { zipSync } from "fflate";
import { expect, test } from "vitest";
import { CLI, project } from "../support/cli";
import { words } from "../support/syntaxes";

const PRINT_PEAK = 'data:text/javascript,process.on("exit", () => console.log(process.resourceUsage().maxRSS))';
/** On Linux a process's peak starts at its parent's size, so a small parent starts it. */
const RELAY =
  'process.exit(child_process.spawnSync(process.execPath, process.argv.slice(1), { stdio: "inherit" }).status)';
const MEGABYTE = Buffer.alloc(2 ** 20, " ");

/** A zip whose one file says that it has `claimed` bytes, and unpacks to 4 GB. */
function zipBomb(claimed) {
  const block = deflateRawSync(MEGABYTE, { finishFlush: constants.Z_FULL_FLUSH });
  const zip = Buffer.from(
    zipSync({ "a.sav": [Buffer.concat([...Array(4000).fill(block), deflateRawSync("")]), { level: 0 }] }),
  );
  const directory = zip.lastIndexOf("PK\x01\x02", undefined, "latin1");
  zip.writeUInt16LE(8, directory + 10);
  zip.writeUInt32LE(claimed, directory + 24);
  return zip;
}

test.each([
  ["a gzip bomb", "a.sav", () => Buffer.concat(Array(4000).fill(gzipSync(MEGABYTE))), /limit of 512 MB/, 700],
  ["a zip bomb", "a.zip", () => zipBomb(2 ** 31), /limit of 512 MB/, 150],
  ["a zip bomb that claims to be small", "a.zip", () => zipBomb(100), /zip is damaged/, 150],
  [
    "a zip of too many files",
    "a.zip",
    () => zipSync(Object.fromEntries(Array.from({ length: 10_001 }, (_, name) => [name, new Uint8Array()]))),
    /limit of 10,000/,
    150,
  ],
  [
    "a count that claims gigabytes",
    "a.sav",
    () => words(16, 28, 2 ** 31 - 1, 0, 0),
    /needs [\d,]+ bytes but has only/,
    150,
  ],
  [
    "a compressed file that claims gigabytes",
    "a.sav",
    () => Buffer.concat([Buffer.from("GCPF"), words(2, 4096, 2 ** 31)]),
    /limit of 512 MB/,
    150,
  ],
  ["endless nesting", "a.sav", () => "[".repeat(2e7), /limit of 1,100/, 200],
  ["a file past the limit", "a.sav", () => "", /limit of 512 MB/, 150, 2 ** 30],
])("%s is refused by name, under a cap on memory and time", (_, name, content, message, megabytes, length) => {
  const { root, path, environment } = project({ [name]: content() });
  if (length) truncateSync(path(name), length);
  const options = { cwd: root, env: environment, encoding: "utf8", timeout: 20_000 };
  const { status, stdout } = spawnSync(
    process.execPath,
    ["-e", RELAY, "--", "--import", PRINT_PEAK, CLI, "check", name],
    options,
  );
  expect([status, stdout]).toEqual([1, expect.stringMatching(message)]);
  expect(Number(stdout.trim().split("\n").at(-1)) / 1024).toBeLessThan(megabytes);
});
