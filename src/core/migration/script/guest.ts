import { MAX_DEPTH } from "../../limits";

/** A scalar as it crosses into and out of the sandbox. JSON has no BigInt, NaN or -0, so those cross as text. */
export type Scalar = null | boolean | string | number | { int: string } | { float: string };

/** The interpreter's stack is small, so values cross in parts of no more than so many levels. */
export const LEVELS_AT_ONCE = 32;

/** What the host sends for a value. A dict is only its number until the script looks inside. */
export type Sent = Scalar | { dict: number } | { list: number; items?: Sent[] } | { opaque: number };

/** A child of a container that was sent: the container's number and the child's name. */
export type Read = [container: number, name: string];

/**
 * The members of a dict and of the next few, since a call for each record would take most of a script's time.
 * A row is the dict's scalars and then the number of its shape. Each shape is sent once, as its names and the index
 * of each in the row, inverted for a container.
 */
export interface Members {
  shapes: [name: string, index: number][][];
  rows: Scalar[][];
}

/** What the script made. `origins` are the containers that it is, or was copied from. */
export type Made =
  | Scalar
  | { untouched: number | Read }
  | { assigned: Scalar; from: Read }
  | { edited: number; changes: [string, Made][] }
  | { origins: number[]; items: Made[] }
  | { origins: number[]; members: [string, Made][]; isCopy: boolean }
  | { failure: string };

export type MadeList = Extract<Made, { items: Made[] }>;
export type MadeDict = Extract<Made, { members: unknown }>;

export interface Answer {
  made: Made;
  /** The scalars that the script asked for by name and did not assign at once, in order, as `Read`s laid end to end. */
  reads: (number | string)[];
}

/**
 * Runs in the sandbox before the script. A dict is a Proxy, which loads on first use and keeps the order of keys such
 * as "10" and "2". Each has a symbol of its own among its keys, so that `{...dict}` still says where it came from.
 */
export const PRELUDE = `
var module = { exports: {} }, exports = module.exports;
var console = { log() {}, info() {}, warn() {}, error() {}, debug() {} };
var typed = (type, content) => ({ ["$" + type]: content });
var float = (number) => typed("float", Number(number));
var structuredClone;
const __run = (() => {
  const { parse, stringify } = JSON;
  const states = new WeakMap(), lists = new WeakMap(), marks = new Map(), reads = [], shapes = [], rows = new Map();
  let lastRead, describedState, describedName;
  BigInt.prototype.toJSON = function () { return { $int: String(this) }; };
  const isScalar = (value) => value === null || typeof value !== "object";

  const unfilled = [];
  function load(text) {
    const value = receive(parse(text));
    for (let items; (items = unfilled.pop()); ) for (const sent of parse(__items(lists.get(items)))) items.push(receive(sent));
    return value;
  }

  function receive(sent) {
    if (isScalar(sent)) return sent;
    if ("dict" in sent) return dictionary(sent.dict);
    if ("list" in sent) {
      const items = list(sent.items?.map(receive) ?? [], sent.list);
      if (!sent.items) unfilled.push(items);
      return items;
    }
    if ("int" in sent) return BigInt(sent.int);
    if ("float" in sent) return Number(sent.float);
    const mark = Symbol();
    marks.set(mark, sent.opaque);
    return Object.freeze({ [mark]: true });
  }

  // What filter, map, slice and concat make of a list remembers that list.
  function list(items, id) {
    const constructor = { [Symbol.species]: function (length) { return list(new Array(length), id); } };
    lists.set(items, id);
    return Object.defineProperty(items, "constructor", { value: constructor });
  }

  function indexesOf(state) {
    if (state.indexes) return state.indexes;
    if (!rows.has(state.id)) {
      const members = parse(__members(state.id));
      for (const shape of members.shapes) shapes.push(new Map(shape));
      members.rows.forEach((row, order) => rows.set(state.id + order, row));
    }
    state.values = rows.get(state.id);
    rows.delete(state.id);
    return (state.indexes = shapes[state.values.pop()]);
  }

  function reshaped(state) {
    if (!state.isReshaped) state.indexes = new Map(state.indexes);
    state.isReshaped = true;
    return state.indexes;
  }

  // Only a member that was assigned or entered has a source: where its value was read, or else null.
  function store(state, index, value, source) {
    const at = index < 0 ? ~index : index;
    state.values[at] = value;
    (state.sources ??= [])[at] = source;
    return value;
  }
  const sourceAt = (state, index) => state.sources?.[index < 0 ? ~index : index];

  function valueAt(state, index, name) {
    if (sourceAt(state, index) !== undefined) return state.values[index < 0 ? ~index : index];
    if (index >= 0) return receive(state.values[index]);
    return store(state, index, load(__child(state.id, stringify(name))), null);
  }

  function assign(state, name, value) {
    if (typeof name === "symbol") return true;
    const read = lastRead && Object.is(lastRead.value, value) ? lastRead : undefined;
    if (read?.isNoted) reads.length -= 2;
    lastRead = undefined;
    if (!indexesOf(state).has(name)) reshaped(state).set(name, state.values.length);
    store(state, state.indexes.get(name), value, read ? read.from : null);
    return true;
  }

  const traps = {
    get(state, name, receiver) {
      const index = indexesOf(state).get(name);
      if (index === undefined) return Reflect.get(Object.prototype, name, receiver);
      const value = valueAt(state, index, name), source = sourceAt(state, index);
      const from = source === undefined ? [state.id, name] : source;
      // Spreading describes each key just before it reads it, and says nothing about what the script is after.
      const isNoted = from && (describedState !== state || describedName !== name);
      if (isNoted) reads.push(from[0], from[1]);
      describedState = undefined;
      lastRead = from && { value, from, isNoted };
      return value;
    },
    set: assign,
    defineProperty: (state, name, { value }) => assign(state, name, value),
    has: (state, name) => indexesOf(state).has(name),
    deleteProperty: (state, name) => !indexesOf(state).has(name) || reshaped(state).delete(name),
    preventExtensions: () => false,
    ownKeys(state) {
      marks.set((state.mark ??= Symbol()), state.id);
      return [...indexesOf(state).keys(), state.mark];
    },
    getOwnPropertyDescriptor(state, name) {
      const index = indexesOf(state).get(name);
      describedState = state;
      describedName = name;
      if (index === undefined && name !== state.mark) return undefined;
      return { value: index === undefined ? index : valueAt(state, index, name), writable: true, enumerable: true, configurable: true };
    },
  };

  function dictionary(id) {
    const state = { id }, proxy = new Proxy(state, traps);
    states.set(proxy, state);
    return proxy;
  }

  // The built-in ones describe each key before they read it, and so would pass for spreading. The interpreter also
  // compares each key of a Proxy with every other.
  const { keys } = Object;
  Object.keys = (object) => (states.has(object) ? [...indexesOf(states.get(object)).keys()] : keys(object));
  Object.entries = (object) => Object.keys(object).map((name) => ((describedState = undefined), [name, object[name]]));
  Object.values = (object) => Object.entries(object).map(([, value]) => value);

  structuredClone = (value) => {
    if (isScalar(value)) return value;
    if (Array.isArray(value)) return value.map(structuredClone);
    const state = states.get(value);
    if (!state) return Object.fromEntries(Reflect.ownKeys(value).map((name) => [name, structuredClone(value[name])]));
    const copy = dictionary(state.id);
    const { indexes, isReshaped, values, sources } = state;
    if (indexes)
      Object.assign(states.get(copy), { indexes: isReshaped ? new Map(indexes) : indexes, isReshaped, values: values.map(structuredClone), sources: sources?.slice() });
    return copy;
  };

  let open = new Set(), firstLevel = 0;
  const later = [];
  function describeInParts(value) {
    const parts = [stringify(describe(value))];
    for (const [deeper, above] of later) {
      [open, firstLevel] = [above, above.size];
      parts.push(stringify(describe(deeper)));
    }
    for (let at = later.length - 1; at >= 0; at--) parts[at] = parts[at].replace(/{"later":(\\d+)}/g, (_, part) => parts[part]);
    return parts[0];
  }

  function describe(value) {
    if (typeof value === "bigint") return { int: String(value) };
    if (typeof value === "number" && (!Number.isFinite(value) || Object.is(value, -0))) return { float: value ? String(value) : value === 0 ? "-0" : "NaN" };
    if (value === undefined) return { failure: "undefined" };
    if (typeof value === "function" || typeof value === "symbol") return { failure: "a " + typeof value };
    if (isScalar(value)) return value;
    if (open.has(value)) return { failure: "a value that contains itself" };
    if (open.size > ${MAX_DEPTH}) return { failure: "a value nested more than ${MAX_DEPTH} deep" };
    if (open.size - firstLevel === ${LEVELS_AT_ONCE}) return { later: later.push([value, new Set(open)]) };
    open.add(value);
    const made = describeObject(value);
    open.delete(value);
    return made;
  }
  function describeDictionary(state) {
    const { id, isReshaped } = state, members = [];
    if (!state.sources && !isReshaped) return { untouched: id };
    state.indexes.forEach((index, name) => {
      const from = sourceAt(state, index);
      if (from === undefined) return isReshaped && members.push([name, index < 0 ? { untouched: [id, name] } : state.values[index]]);
      const made = describe(valueAt(state, index));
      members.push([name, from ? { assigned: made, from } : made]);
    });
    return isReshaped ? { origins: [id], members, isCopy: false } : { edited: id, changes: members };
  }

  function describeObject(value) {
    if (Array.isArray(value)) return { origins: lists.has(value) ? [lists.get(value)] : [], items: Array.from(value, describe) };
    const state = states.get(value);
    if (state) return describeDictionary(state);
    const kind = Object.prototype.toString.call(value).slice(8, -1);
    if (kind !== "Object") return { failure: "a " + kind };
    const origins = Object.getOwnPropertySymbols(value).filter((mark) => marks.has(mark)).map((mark) => marks.get(mark));
    return { origins, members: keys(value).map((name) => [name, describe(value[name])]), isCopy: true };
  }

  return async (...candidates) => {
    const migrate = candidates.find((candidate) => typeof candidate === "function");
    if (!migrate) throw new Error("it has no function to run; write export default function (save) {…}");
    const save = load(__root());
    let result = migrate(save);
    if (result instanceof Promise) result = await result;
    // An arrow function that only assigns or deletes returns a scalar without meaning to.
    const made = describeInParts(result === undefined || (isScalar(result) && !isScalar(save)) ? save : result);
    return '{"made":' + made + ',"reads":' + stringify(reads) + "}";
  };
})();`;

export const CALL = `__run(
  globalThis.__exports?.default, globalThis.__exports?.migrate,
  module.exports, module.exports?.default, module.exports?.migrate,
  typeof migrate === "function" && migrate,
)`;
