import { SaveError } from "../problem";
import { formatJson } from "../readable/format";
import { toJson } from "../readable/to-json";
import { runScript } from "../script/sandbox";
import { ALGORITHM_NAMES, type AlgorithmName } from "./algorithms";
import { hashOf } from "./digest";
import { isRaw } from "./forms";
import type { Method } from "./recipe";
import type { Subject } from "./subject";

/** Each input is fetched only if the script reads it. Text crosses as JSON, so that zero bytes survive. */
const CALL = `
  const hash = (algorithm, data, key) =>
    __hash(algorithm, JSON.stringify(typeof data === "string" ? data : Array.from(data)), JSON.stringify(key ?? null));
  if (typeof checksum !== "function") throw new Error("it defines no function named checksum");
  const __result = checksum({
    get text() { return JSON.parse(__text()); },
    get bytes() { return new Uint8Array(__bytes()); },
    get data() { return JSON.parse(__data()); },
    get key() { return __key(); },
    hash,
  });
  if (!["string", "number", "bigint"].includes(typeof __result)) throw new Error("checksum returned no string or number");
  String(__result);`;

function hashFor(algorithm: string, data: string, key: string): string {
  if (!ALGORITHM_NAMES.includes(algorithm as AlgorithmName))
    throw new Error(`hash() takes one of ${ALGORITHM_NAMES.join(", ")}`);
  const secret: string | null = JSON.parse(key);
  const method: Method = { algorithm: algorithm as AlgorithmName, secret: secret === null ? undefined : "hmac" };
  return hashOf(Buffer.from(JSON.parse(data)), method, secret ?? undefined).toString("hex");
}

/** The digest as it is stored, by the profile's own script. */
export function scriptedDigest(covered: Buffer, subject: Subject, method: Method, key?: string): string {
  const { script: file = "", source, secret, form, prefix = "" } = method;
  if (source === undefined) throw new SaveError(`the script ${file} has not been read`, "Load the profile again");
  const result = runScript(
    { file, source },
    {
      expression: `{${CALL}}`,
      secrets: [key],
      functions: {
        __text: () => JSON.stringify(covered.toString()),
        __bytes: () => covered,
        __data: () => formatJson(toJson(subject.root)),
        __key: () => (secret ? key : undefined),
        __hash: hashFor,
      },
    },
  );
  return prefix + (isRaw(form) ? Buffer.from(result, "hex").toString("latin1") : result);
}
