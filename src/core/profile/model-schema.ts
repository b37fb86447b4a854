import * as z from "zod";
import { pathSchema as path } from "../layers/schema";
import { LAYOUTS, type LayoutName } from "../model/layout";
import { RUNTIMES, type Runtime } from "../model/shape";
import type { ModelSpec, RegistrySpec } from "./model";

const name = z.string().min(1);

export const modelSchema: z.ZodType<ModelSpec> = z
  .strictObject({
    file: name.describe("The model file, relative to the profile."),
    runtime: z
      .enum(Object.keys(RUNTIMES) as Runtime[])
      .optional()
      .describe("What the game runs on, which decides how floats are spelled. The default is mono, as in Unity."),
    source: name.optional().describe("The folder with the C# source, relative to the profile."),
    symbols: z.array(name).optional().describe("Symbols for #if, beyond those of a desktop player build."),
    root: name.optional().describe("The root class, if it is not to be found from the saves."),
    at: path.optional().describe("The part of the save that the root class describes; all of it if left out."),
    hashed: z
      .strictObject({
        layout: z.enum(Object.keys(LAYOUTS) as LayoutName[]),
        blank: z.enum(["null", "omit", "empty"]).optional().describe("What stands in for the digest."),
      })
      .optional()
      .describe("The form in which the game serialises a loaded save to hash it."),
  })
  .describe("The game's C# classes. savewright init --source writes this.");

export const registrySchema: z.ZodType<RegistrySpec> = z
  .strictObject({
    entities: path.describe("The list of entities, or the object that has them by id."),
    id: name.optional().describe("The member with an entity's id. Leave out if the entities are an object."),
    models: name.optional().describe("The member with an entity's models. Leave out if it is nothing but them."),
    type: name.optional().describe("The member with a model's type id. Leave out if the models are an object."),
    data: name.optional().describe("The member with a model's data."),
    changedOnly: z
      .union([path, z.literal(true)])
      .optional()
      .describe("The flag of a save that holds only what differs from the initial state; true if all do."),
    classes: z.record(z.string(), name).describe("The C# class for each type id."),
    initial: name.optional().describe("The JSON file with the initial state, relative to the profile."),
  })
  .describe("For a save made of entities and their component models.");
