import * as z from "zod";
import type { LayerSpec } from ".";
import { type Field, STRING_LENGTHS } from "./frame";
import { KEY_FORM_NAMES } from "./keys";
import { LENGTH_FORMS, type LengthFormName } from "./lengths";
import { LZ_STRING_FORMS } from "./lz-string";

export const pathSchema = z.string().regex(/^(\/([^~]|~[01])*)?$/, "A path starts with a slash, as in /body/gold");
export const keyFormSchema = z.enum(KEY_FORM_NAMES).describe("How the secret becomes the bytes of a key.");

const literals = [
  z.strictObject({ text: z.string().min(1) }),
  z.strictObject({ hex: z.string().regex(/^([\da-fA-F]{2})+$/, "Give two hex digits for each byte") }),
] as const;

const fields = (forms: LengthFormName[], ...others: z.ZodType<Field>[]) =>
  z.array(
    z.union([
      ...literals,
      ...others,
      z.strictObject({ keep: z.int().positive().describe("So many bytes of any kind.") }),
      z.strictObject({
        until: z.string().min(1).describe("Any bytes from the outer end inward, with this delimiter."),
      }),
      z.strictObject({
        length: z.enum(forms),
        of: z.enum(["body", "content"]).optional().describe("The bytes inside this frame, or inside every layer."),
        plus: z.int().optional(),
      }),
    ]),
  );
const lengthForms = Object.keys(LENGTH_FORMS) as LengthFormName[];

const layer = <Type extends LayerSpec["type"], Shape extends z.ZodRawShape>(type: Type, what: string, shape: Shape) =>
  z.strictObject({ type: z.literal(type).describe(what), ...shape });

export const layerSchema: z.ZodType<LayerSpec> = z.discriminatedUnion("type", [
  layer("godot-encrypted", "FileAccess.open_encrypted, by password or key, of Godot 3 or 4.", {}),
  layer("godot-compressed", "FileAccess.open_compressed, in any mode.", {}),
  layer("gzip", "Deflate with a gzip header.", {}),
  layer("zlib", "Deflate with a zlib header.", {}),
  layer("deflate", "Deflate without a header.", {}),
  layer("zstd", "One Zstandard frame.", {}),
  layer("widened", "Each byte written as one character of UTF-8.", {}),
  layer("hex", "Two hex digits for each byte.", {}),
  layer("base64", "Base64 text.", { urlSafe: z.boolean().optional() }),
  layer("lz-string", "The lz-string library.", { form: z.enum(LZ_STRING_FORMS).optional() }),
  layer("xor", "XOR with a repeating key.", {
    over: z.enum(["bytes", "chars"]).optional().describe("Bytes of UTF-8, or the UTF-16 units of a string."),
    keyForm: keyFormSchema.optional(),
  }),
  layer("aes", "AES encryption.", {
    mode: z.enum(["cbc", "ecb", "cfb", "ctr", "gcm"]),
    keyForm: z
      .union([
        keyFormSchema,
        z.literal("openssl"),
        z.strictObject({
          pbkdf2: z.enum(["sha1", "sha256", "sha512"]),
          rounds: z.int().min(1).max(10_000_000),
          salt: z.union([z.literal("iv"), z.int().positive(), ...literals]),
        }),
      ])
      .optional(),
    bits: z.literal([128, 192, 256]).optional(),
    iv: z
      .union([z.enum(["prefix", "suffix", "zero", "key", "derived"]), ...literals, z.strictObject({ at: pathSchema })])
      .optional(),
    padding: z.enum(["pkcs7", "zero", "none"]).optional(),
  }),
  layer("frame", "Bytes before and after the save.", {
    header: fields(
      lengthForms,
      z.strictObject({ string: z.enum(STRING_LENGTHS).describe("A length, then so many bytes of any kind.") }),
    ).optional(),
    trailer: fields(lengthForms.filter((form) => form !== "varint")).optional(),
  }),
]);
