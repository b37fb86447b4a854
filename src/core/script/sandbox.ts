import type { QuickJSContext, QuickJSHandle } from "quickjs-emscripten-core";
import { onDemand } from "../on-demand";
import { SaveError, shorten } from "../problem";

export interface Script {
  /** As the profile names it, for messages. */
  file: string;
  source: string;
}

export interface Limits {
  milliseconds: number;
  bytes: number;
}

export interface ScriptCall {
  /** Code of ours that runs before the script. */
  prelude?: string;
  /**
   * Code of ours that runs after the script, in its scope, and whose last expression is a string or a promise of one.
   * If the script is a module, its exports are in `__exports`.
   */
  expression: string;
  /** The only way in: globals that take strings and return a string or bytes. */
  functions: Record<string, (...args: string[]) => string | Buffer | undefined>;
  /** Kept out of any message, in case the script throws them. */
  secrets?: (string | undefined)[];
  limits?: Partial<Limits>;
}

const LIMITS: Limits = { milliseconds: 5000, bytes: 256 * 1024 * 1024 };
const STACK_BYTES = 256 * 1024;

/** Call it first inside `withModules`; from then on scripts run synchronously. */
export const scriptEngine = onDemand(async () => {
  const [{ newQuickJSWASMModuleFromVariant }, variant] = await Promise.all([
    import("quickjs-emscripten-core"),
    import("@jitl/quickjs-singlefile-cjs-release-sync"),
  ]);
  return newQuickJSWASMModuleFromVariant(variant.default);
});

/** Runs a script in an interpreter of its own, which has no files, network, timers or modules. */
export function runScript(script: Script, call: ScriptCall): string {
  const { prelude = "", expression, functions, secrets = [], limits } = call;
  const { milliseconds, bytes } = { ...LIMITS, ...limits };
  const deadline = performance.now() + milliseconds;
  const context = scriptEngine().newContext();
  context.runtime.setMemoryLimit(bytes);
  context.runtime.setMaxStackSize(STACK_BYTES);
  context.runtime.setInterruptHandler(() => performance.now() > deadline);

  const explain = (thrown: unknown): string => {
    const { message = String(thrown), stack = "" } = Object(thrown) as Partial<Error>;
    if (performance.now() > deadline) return `ran for longer than the limit of ${milliseconds / 1000} s`;
    if (thrown === null || message === "out of memory") return `needs more than the limit of ${bytes / 2 ** 20} MB`;
    const [, line] = new RegExp(`${SCRIPT_NAME}:(\\d+)`).exec(stack) ?? [];
    const safe = secrets.reduce<string>((text, secret) => (secret ? text.replaceAll(secret, "…") : text), `${message}`);
    return `failed${line ? ` at line ${line}` : ""}: ${shorten(safe, 200)}`;
  };
  const fail = (thrown: QuickJSHandle): never => {
    context.runtime.setMemoryLimit(-1);
    throw new SaveError(`the script ${script.file} ${explain(thrown.consume(context.dump))}`, "Correct the script");
  };
  const settle = (handle: QuickJSHandle): QuickJSHandle => {
    const jobs = context.runtime.executePendingJobs();
    const state = jobs.error ? ({ type: "rejected", error: jobs.error } as const) : context.getPromiseState(handle);
    if (state.type === "fulfilled" && state.notAPromise) return handle;
    handle.dispose();
    if (state.type === "fulfilled") return state.value;
    return fail(state.type === "rejected" ? state.error : context.newError("it waits for something that never comes"));
  };
  const evaluate = (code: string, name: string, type: "global" | "module" = "global"): QuickJSHandle => {
    const result = context.evalCode(code, name, { type });
    return result.error ? fail(result.error) : settle(result.value);
  };
  try {
    for (const [name, run] of Object.entries(functions)) expose(context, name, run);
    evaluate(prelude, "prelude").dispose();
    const type = isModule(context, script.source) ? "module" : "global";
    evaluate(script.source, SCRIPT_NAME, type).consume((exports) => {
      if (type === "module") context.setProp(context.global, "__exports", exports);
    });
    return evaluate(expression, "call").consume((result) => context.getString(result));
  } finally {
    context.dispose();
  }
}

const SCRIPT_NAME = "script.js";

/** The word alone may be in a comment or a string, so the parser decides. */
function isModule(context: QuickJSContext, source: string): boolean {
  if (!/\bexport\b/.test(source)) return false;
  const compiled = context.evalCode(`(function () {${source}\n}), 0`, SCRIPT_NAME, { type: "global" });
  compiled.dispose();
  return compiled.error !== undefined;
}

function expose(context: QuickJSContext, name: string, run: ScriptCall["functions"][string]): void {
  const handle = context.newFunction(name, (...args) => {
    const result = run(...args.map((arg) => context.getString(arg)));
    if (result === undefined) return context.undefined;
    return typeof result === "string"
      ? context.newString(result)
      : context.newArrayBuffer(new Uint8Array(result).buffer);
  });
  handle.consume((exposed) => context.setProp(context.global, name, exposed));
}
