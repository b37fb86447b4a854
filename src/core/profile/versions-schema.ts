import * as z from "zod";
import { pathSchema as path } from "../layers/schema";
import { OPERATION_NAMES } from "../patch/operation";

const version = z.int().min(0);

const operation = z.strictObject({
  op: z.enum(OPERATION_NAMES),
  path: path.describe("Where the operation applies. * stands for every child."),
  from: path.optional().describe("For move and copy: the source."),
  value: z.unknown().optional().describe("Readable JSON."),
  to: z.string().optional().describe("For convert: a type, such as float or Array[int]."),
  before: z.string().optional().describe("The key that the new one goes in front of."),
});

const migration = z.strictObject({
  from: version,
  to: version,
  patch: z
    .array(operation)
    .describe("The operations that turn one version into the next. The version is set afterwards."),
});

/** The keys of a profile entry that `Versioning` describes. */
export const versioningSchema = {
  version: z
    .strictObject({
      at: path.optional().describe("The path of the version number."),
      default: version.optional().describe("The version of a save that states none."),
      current: version.optional().describe("The version that the game writes now. It refuses anything newer."),
    })
    .optional(),
  migrations: z.array(migration).optional(),
};
