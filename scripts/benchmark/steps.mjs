// A migration of each kind for a shape.
export const LIMIT_SECONDS = 180;

const COPY = [process.execPath, "-e", "fs.copyFileSync(...process.argv.slice(1))", "{in}", "{out}"];

export const slugOf = ({ name }) => name.replace(/\W/g, "");

function stepsFor(shape) {
  const { gold, each } = shape;
  const isMember = !each?.endsWith("*");
  const inEach = isMember ? { op: "move", from: each, path: `${each}_new` } : { op: "replace", path: each, value: 7 };
  return {
    patch: { patch: [{ op: "replace", path: gold, value: 7 }] },
    ...(each && { wildcard: { patch: [inEach] } }),
    script: { script: `steps/${slugOf(shape)}.js` },
    command: { command: COPY },
  };
}

export const kindsFor = (shape) => (shape.isWrapper ? [] : Object.keys(stepsFor(shape)));

/** The file of a script that adds one to a number in every item. */
export function scriptFor(shape) {
  const member = (path) => path.replace(/\/([^/]+)/g, '?.["$1"]');
  const [list, inside] = shape.each?.split("/*") ?? [];
  const number = `all[key]${member(inside ?? "")}`;
  const code = shape.each
    ? `const all = save${member(list)}; for (const key of Array.isArray(all) ? all.keys() : Object.keys(all)) if (${number} >= 0) ${number.replaceAll("?.", "")} += 1;`
    : "save.world += '.';";
  return { [`steps/${slugOf(shape)}.js`]: `export default (save) => { ${code} }` };
}

/** An entry of a profile. */
export function entryFor(shape, kind, files) {
  const { version: at = "/version", from = 1 } = shape;
  return {
    files: [files],
    version: { at },
    migrations: [{ from, to: from + 1, timeout: LIMIT_SECONDS, ...stepsFor(shape)[kind] }],
  };
}
