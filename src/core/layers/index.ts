import type { AesSpec } from "./aes";
import { aes } from "./aes-schemes";
import { type Base64Spec, base64 } from "./base64";
import { type DeflateSpec, deflate } from "./deflate";
import { type FrameSpec, frame } from "./frame";
import { type GodotCompressedSpec, godotCompressed } from "./godot-compressed";
import { type GodotEncryptedSpec, godotEncrypted } from "./godot-encrypted";
import { type HexSpec, hex } from "./hex";
import type { Layer, LayerContext, Unwrapped } from "./layer";
import { type LzStringSpec, lzString } from "./lz-string";
import { type WidenedSpec, widened } from "./widened";
import { type XorSpec, xor } from "./xor";
import { type ZstdSpec, zstd } from "./zstd";

/** One item of a profile's `layers`. docs/layers.md describes each. */
export type LayerSpec =
  | GodotEncryptedSpec
  | GodotCompressedSpec
  | ZstdSpec
  | WidenedSpec
  | DeflateSpec
  | HexSpec
  | Base64Spec
  | LzStringSpec
  | XorSpec
  | AesSpec
  | FrameSpec;

/** Every layer by the name that profiles use, in the order in which they are guessed. */
export const BY_TYPE: Record<LayerSpec["type"], Layer<LayerSpec>> = {
  "godot-encrypted": godotEncrypted,
  "godot-compressed": godotCompressed,
  zstd,
  widened,
  gzip: deflate,
  zlib: deflate,
  deflate,
  hex,
  "lz-string": lzString,
  base64,
  xor,
  aes,
  frame,
};

export const LAYERS: readonly Layer<LayerSpec>[] = [...new Set(Object.values(BY_TYPE))];

/** The last unwrapping of some bytes, so that opening a save does not repeat the work of detecting it. */
const latest = new WeakMap<Buffer, { spec: LayerSpec; key?: string; unwrapped: Unwrapped }>();

export function unwrap(bytes: Buffer, spec: LayerSpec, context: LayerContext): Unwrapped {
  if (context.isCut) return BY_TYPE[spec.type].unwrap(bytes, spec, context);
  const known = latest.get(bytes);
  if (known?.spec === spec && known.key === context.key) return known.unwrapped;
  const opened = BY_TYPE[spec.type].unwrap(bytes, spec, context);
  const unwrapped: Unwrapped = {
    ...opened,
    // Compressors differ, so content that has not changed keeps the game's own bytes.
    wrap: (inner, content) => (inner.equals(opened.inner) ? bytes : opened.wrap(inner, content)),
  };
  latest.set(bytes, { spec, key: context.key, unwrapped });
  return unwrapped;
}
