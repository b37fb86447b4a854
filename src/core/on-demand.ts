/** Not a failure: synchronous code needs a module that has not been loaded yet. */
class NotLoaded extends Error {
  constructor(readonly load: () => Promise<void>) {
    super("A module was needed outside withModules().");
  }
}

/** A getter for a module that is too slow to load for every save. Its first call must be inside `withModules`. */
export function onDemand<Module>(load: () => Promise<Module>): () => Module {
  let module: Module | undefined;
  return () => {
    if (module) return module;
    throw new NotLoaded(async () => {
      module = await load();
    });
  };
}

/** Runs `action`, and again whenever it stopped for a module. It must have no effects before that. */
export async function withModules<Result>(action: () => Result): Promise<Result> {
  for (;;) {
    try {
      return action();
    } catch (error) {
      if (!(error instanceof NotLoaded)) throw error;
      await error.load();
    }
  }
}
