// A migration of each kind for the records shape.
export const LIMIT_SECONDS = 180;

const COPY = [process.execPath, "-e", "fs.copyFileSync(...process.argv.slice(1))", "{in}", "{out}"];
const STEPS = {
  patch: { patch: [{ op: "move", from: "/gold", path: "/bank" }] },
  wildcard: { patch: [{ op: "move", from: "/world/*/hp", path: "/world/*/health" }] },
  script: { script: "step.js" },
  command: { command: COPY },
};

export const KINDS = Object.keys(STEPS);
export const SCRIPT = { "step.js": "export default (save) => { for (const npc of save.world) npc.id += 1; }" };

/** An entry of a profile. */
export const entryFor = (kind, files) => ({
  files: [files],
  version: { at: "/version" },
  migrations: [{ from: 1, to: 2, timeout: LIMIT_SECONDS, ...STEPS[kind] }],
});
