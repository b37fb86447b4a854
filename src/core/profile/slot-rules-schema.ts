import * as z from "zod";
import { pathSchema as path } from "../layers/schema";

const backupName = z
  .string()
  .regex(
    /^(?!\{name\}$)[^/\\{}]*\{(name|stem)\}[^/\\{}]*$/,
    'Write a file name around {name} or {stem}, as in "{name}.1"',
  );

/** The keys of a profile entry that `SlotRules` describes. */
export const slotRulesSchema = {
  folders: z
    .array(z.string().min(1))
    .optional()
    .describe(
      "Folders for the Saves view: relative to the profile, or starting with ~ or a variable such as %APPDATA%.",
    ),
  backups: z
    .strictObject({
      names: z.array(backupName).describe("The backups that the game falls back to, in order. Empty if it never does."),
      rotate: z.boolean().optional().describe("Savewright moves them along when it replaces a save, as the game does."),
    })
    .optional(),
  slotIndex: path.optional().describe("The path of the slot's own number, which a copy to another slot updates."),
  keepHigher: path.optional().describe("In a cloud conflict, the copy with the higher value at this path wins."),
};
