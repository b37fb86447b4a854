import * as z from "zod";
import { recipeSchema } from "../checksum/schema";
import type { EmbeddedStructure } from "../document/document";
import { layerSchema, pathSchema as path } from "../layers/schema";
import { SYNTAXES, type SyntaxName } from "../syntax";
import { BUILT_IN_PROFILES } from "./built-in";
import { modelSchema, registrySchema } from "./model-schema";
import { slotRulesSchema } from "./slot-rules-schema";
import { SUMMARY_FIELDS, type Summary } from "./summary";
import { versioningSchema } from "./versions-schema";

const syntax = z.enum(Object.keys(SYNTAXES) as SyntaxName[]).describe("How the bytes are read as values.");

const paths = z.union([path, z.array(path)]);
const summarySchema: z.ZodType<Summary> = z
  .strictObject({
    ...Object.fromEntries(SUMMARY_FIELDS.map((field) => [field, paths.optional()])),
    badges: z
      .array(
        z.strictObject({
          label: z.string(),
          at: path,
          equals: z.union([z.string(), z.number(), z.boolean()]).optional(),
        }),
      )
      .optional()
      .describe("Shown when the value equals the one given, or else when it is true or above zero."),
  })
  .describe("Where the slot card finds its fields. Of a list of paths, the first that exists is used.");

const layers = z
  .array(layerSchema)
  .describe("The wrappers around the save, outermost first. Leave out to detect them.");
const numbersAlike = z.boolean().describe("The game reads 2 and 2.0 alike, so a fraction may be typed over either.");

const embedded: z.ZodType<EmbeddedStructure> = z.strictObject({
  at: path.describe("The path of the string. * stands for every child."),
  layers: layers.optional(),
  syntax,
  optional: z.boolean().optional().describe("The string may be missing, or hold something else."),
  numbersAlike: numbersAlike.optional(),
  get embedded() {
    return z.array(embedded).optional();
  },
});

const entrySchema = z.strictObject({
  files: z
    .array(z.string().min(1))
    .min(1)
    .describe("Globs for the saves. They also match backups and migrated copies."),
  extends: z
    .enum(BUILT_IN_PROFILES.map(({ id }) => id))
    .optional()
    .describe("A built-in profile. Leave out to detect it."),
  name: z.string().optional().describe("What the editor calls this kind of save."),
  layers: layers.optional(),
  syntax: syntax.optional(),
  numbersAlike: numbersAlike.optional(),
  embedded: z.array(embedded).optional().describe("Strings that hold a document of their own."),
  checksum: recipeSchema.nullable().optional().describe("How the game signs a save; null if it does not."),
  onMismatch: z
    .union([z.enum(["refuse", "warn"]), z.strictObject({ refuseIf: path })])
    .optional()
    .describe("What the game does when the checksum is wrong."),
  expect: z
    .record(path, z.enum(["Dictionary", "Array", "String", "number", "number?"]))
    .optional()
    .describe("The types without which the game refuses a save. With a ? the value may be missing."),
  allowObjects: z.boolean().optional().describe("Objects and scripts belong in these saves, so they are not reported."),
  key: z.strictObject({ env: z.string().min(1).describe("The environment variable that holds the key.") }).optional(),
  ...versioningSchema,
  ...slotRulesSchema,
  model: modelSchema.optional(),
  registry: registrySchema.optional(),
  summary: summarySchema.optional(),
  budget: z.int().positive().optional().describe("The size in bytes above which a save is reported as too large."),
});

export const profileSchema = z.strictObject({
  $schema: z.string().optional(),
  saves: z.array(entrySchema).describe("One item for each kind of save. The first whose files match is used."),
});

export function profileJsonSchema(): object {
  return {
    ...z.toJSONSchema(profileSchema, { target: "draft-7", io: "input" }),
    allowComments: true,
    allowTrailingCommas: true,
  };
}
