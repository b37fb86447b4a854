import { availableParallelism } from "node:os";
import { defineConfig } from "vitest/config";

const suite = (name, options) => ({ test: { name, include: [`test/${name}/**/*.test.ts`], ...options } });

export default defineConfig({
  test: {
    reporters: ["dot"],
    maxWorkers: availableParallelism(),
    projects: [
      suite("unit", { testTimeout: 60_000 }),
      suite("cli", { testTimeout: 120_000 }),
      suite("engine", { testTimeout: 300_000, hookTimeout: 300_000 }),
      suite("browser", {
        testTimeout: 180_000,
        hookTimeout: 180_000,
        fileParallelism: false,
        // VS Code now and then drops a key or a click while it moves the focus.
        retry: 1,
        expect: { poll: { timeout: 20_000 } },
      }),
    ],
  },
});
