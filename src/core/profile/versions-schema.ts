import * as z from "zod";
import { pathSchema as path } from "../layers/schema";
import { OPERATION_NAMES } from "../patch/operation";

const version = z.union([z.number().min(0), z.string().min(1)], 'Use a number, or a string such as "1.2.0"');
const command = z.array(z.string(), "Write a list: the program, then each argument").min(1);
const timeout = z.number().positive().max(86_400).describe("The time limit for one save, in seconds.");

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
    .optional()
    .describe("The operations that turn one version into the next. The version is set afterwards."),
  script: z
    .string()
    .min(1)
    .optional()
    .describe("A JavaScript file, relative to the profile, with a function over the save."),
  command: command
    .optional()
    .describe("A program and its arguments, run in the profile's folder. It reads the save {in} and writes {out}."),
  timeout: timeout.optional(),
});

const assertion = z.strictObject({
  path: path.describe("A path that must exist. * stands for every child."),
  exists: z.boolean().optional().describe("With false, the path must not exist."),
  type: z.string().optional().describe("Its type, such as int, float, number, String or Array[int]."),
  equalsOld: path.optional().describe("A path whose value before the migration it must equal."),
});

/** The keys of a profile entry that `Versioning` describes. */
export const versioningSchema = {
  version: z
    .strictObject({
      at: path.optional().describe("The path of the version."),
      default: version.optional().describe("The version of a save that states none."),
      current: version.optional().describe("The version that the game writes now. It refuses anything newer."),
      order: z.array(version).min(1).optional().describe("All versions, oldest first, if their names do not tell."),
    })
    .optional(),
  migrations: z.array(migration).optional(),
  afterMigration: z
    .strictObject({
      assert: z.array(assertion).optional(),
      load: command.optional().describe("A program that loads the save {in} in the game, and exits with 0 if it can."),
      timeout: timeout.optional(),
    })
    .optional()
    .describe("What must hold once a save is at the current version."),
  archive: z
    .array(z.string().min(1))
    .optional()
    .describe("Folders and zips of old saves, relative to the profile. Each save is a test in the Test Explorer."),
};
