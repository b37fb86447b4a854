import { existsSync, readFileSync } from "node:fs";
import Module, { createRequire } from "node:module";
import { dirname } from "node:path";
import { Script } from "node:vm";

/** V8's compiled form of a bundle is good for one build of V8 only. */
export const codeCacheOf = (bundle: string): string => `${bundle}.${process.versions.v8}-${process.arch}.cache`;

/** `require`, with the code that the build compiled, since compiling takes longer than most commands. */
export function loadBundle(bundle: string): { exports: unknown; script: Script } {
  const cachedData = existsSync(codeCacheOf(bundle)) ? readFileSync(codeCacheOf(bundle)) : undefined;
  const script = new Script(Module.wrap(readFileSync(bundle).toString()), { filename: bundle, cachedData });
  const module = { exports: {} };
  script.runInThisContext()(module.exports, createRequire(bundle), module, bundle, dirname(bundle));
  return { exports: module.exports, script };
}
