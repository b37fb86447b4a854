import { existsSync } from "node:fs";
import { dirname, resolve } from "node:path";
import type { Problem } from "../core/problem";

export function profileJobs() {
  return {
    /** `text` is the profile as it is being typed. */
    async profileProblems(file: string, text: string): Promise<Problem[]> {
      const { profileErrors } = await import("../core/profile/parse");
      return profileErrors(text, (named) => existsSync(resolve(dirname(file), named))).map(({ problem }) => problem);
    },
  };
}
