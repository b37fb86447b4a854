import { locate, parsePath } from "../core/patch/path";
import { streamJson } from "../core/readable/format";
import { toJson } from "../core/readable/to-json";
import { reportOn } from "../core/save/report";
import { about, type CommonOptions, EXIT, openFile } from "./context";
import { print, tell } from "./terminal";

export async function get(file: string, pointer: string, options: CommonOptions): Promise<number> {
  const path = parsePath(pointer);
  const save = await openFile(file, options);
  const { value } = about(file, () => locate(save.root, path));
  tell(
    file,
    reportOn(save).problems.filter(({ severity }) => severity === "error"),
  );
  streamJson(toJson(value), print);
  return EXIT.fine;
}

export function decode(file: string, options: CommonOptions): Promise<number> {
  return get(file, "", options);
}
