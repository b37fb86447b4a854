import * as z from "zod";
import { keyFormSchema, pathSchema as path } from "../layers/schema";
import { LAYOUTS, type LayoutName } from "../model/layout";
import { ALGORITHM_NAMES, ALGORITHMS, hasHmac } from "./algorithms";
import { FORM_NAMES, FORMS } from "./forms";
import { BLANKS, BYTE_SOURCES, ENCODINGS, fitTogether, GODOT_NUMBERS, type Recipe, SERIALISERS } from "./recipe";

const offset = z.int().min(0);
const layer = offset.optional().describe("The index of the frame among the layers, if it is not the first frame.");

const part = z.union([
  z.strictObject({ string: path.describe("The text of this string, or the digits of this number.") }),
  z.strictObject({ decoded: path.describe("The bytes that this Base64 string stands for.") }),
  z.strictObject({ content: path.describe("The document in this string, inside its layers.") }),
  z.strictObject({ text: z.string().describe("This very text, such as a separator.") }),
  z.strictObject({
    bytes: z.enum(BYTE_SOURCES),
    from: z.int().optional(),
    to: z.int().optional().describe("Counted from the end if negative."),
    trim: z.boolean().optional().describe("Without blank space at either end."),
  }),
  z.strictObject({
    serialiser: z.enum(SERIALISERS).describe("The game hashes a value as it serialises it again."),
    of: path.optional().describe("The path of that value; the whole save if left out."),
    blank: z.enum(BLANKS).optional().describe("What stands in for the digest while hashing."),
    layout: z.enum(Object.keys(LAYOUTS) as LayoutName[]).optional(),
    sortKeys: z.boolean().optional(),
    numbers: z.enum(GODOT_NUMBERS).optional().describe("What the Godot game makes of whole numbers before hashing."),
    fullPrecision: z.boolean().optional(),
  }),
]);

export const recipeSchema: z.ZodType<Recipe> = z
  .strictObject({
    at: z
      .union([
        path,
        z.strictObject({
          header: z.int().describe("A byte offset. A negative one counts from the header's end."),
          layer,
        }),
        z.strictObject({ trailer: offset, layer }),
        z.strictObject({
          sidecar: z
            .string()
            .regex(/^[^\\/:]+$/, "A sidecar is a name in the save's folder, such as {name}.sha256")
            .describe("A file name, in which {name}, {stem} and {slot} stand for those of the save."),
          offset: offset.optional(),
        }),
      ])
      .describe("Where the digest is: a path, a place in a frame, or a file beside the save."),
    tentative: z
      .boolean()
      .optional()
      .describe("Ask before writing an edit that another fitting recipe would sign differently."),
    before: z.string().optional().describe("The key that a missing digest is put in front of."),
    algorithm: z.enum(ALGORITHM_NAMES).optional(),
    script: z
      .string()
      .min(1)
      .optional()
      .describe("A JavaScript file, relative to the profile, that defines checksum()."),
    secret: z
      .enum(["hmac", "salt-before", "salt-after", "script"])
      .optional()
      .describe("What the game's secret is used for. The secret itself never goes in a profile."),
    key: z
      .strictObject({ env: z.string().min(1) })
      .optional()
      .describe("The environment variable with the secret, if it is not the one that opens the save."),
    keyForm: keyFormSchema.optional(),
    separator: z.string().optional().describe("What stands between the salt and the covered bytes."),
    encoding: z.enum(ENCODINGS).optional().describe("The game hashes its text in this encoding and not UTF-8."),
    form: z.enum(FORM_NAMES).optional().describe("How the digest is stored. The default is hex."),
    prefix: z.string().optional().describe("Text in front of the digest, such as sha256:"),
    length: z.int().positive().optional().describe("How many characters of the digest are kept, or bytes if raw."),
    covers: z.union([part, z.array(part).min(1)]).describe("What is hashed. Several parts are joined in order."),
  })
  .superRefine((recipe, context) => {
    const { algorithm, script, secret, form = "hex" } = recipe;
    const refuse = (key: string, message: string): void =>
      context.addIssue({ code: "custom", path: key ? [key] : [], message });
    if (!algorithm === !script) refuse("", 'Give either "algorithm" or "script"');
    else if (algorithm && !FORMS[form].pattern(ALGORITHMS[algorithm].size))
      refuse("form", "This form is for 32-bit checksums only");
    else if (algorithm && secret === "hmac" && !hasHmac(algorithm)) refuse("secret", "This algorithm has no HMAC");
    else if (!fitTogether(recipe))
      refuse("covers", 'The algorithm "godot-value-hash" goes with the serialiser "godot-value", and no secret');
    else if (secret && !script !== (secret !== "script"))
      refuse("secret", 'A script takes "script", and only a script');
  });
