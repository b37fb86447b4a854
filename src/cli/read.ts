import { locate, parsePath } from "../core/patch/path";
import { about } from "../core/problem";
import { streamJson } from "../core/readable/format";
import { toJson } from "../core/readable/to-json";
import { reportOn } from "../core/save/report";
import { type CommonOptions, EXIT, openFile } from "./context";
import { print, tell } from "./terminal";

export async function get(file: string, pointer: string, options: CommonOptions): Promise<number> {
  const path = parsePath(pointer);
  const save = await openFile(file, options);
  const { value } = about(file, () => locate(save.root, path));
  tell(
    file,
    reportOn(save).problems.filter(({ severity }) => severity === "error"),
  );
  streamJson(toJson(value), (text) => print(text) || process.exit(EXIT.fine));
  return EXIT.fine;
}

export function decode(file: string, options: CommonOptions): Promise<number> {
  return get(file, "", options);
}
