/** A scalar as it crosses into and out of the sandbox. JSON has no BigInt, NaN or -0, so those cross as text. */
export type Scalar = null | boolean | string | number | { int: string } | { float: string };

/** What the host sends for a value. A dict is only its number until the script looks inside. */
export type Sent = Scalar | { dict: number } | { list: number; items: Sent[] } | { opaque: number };

/** A child of a container that was sent: the container's number and the child's name. */
export type Read = [container: number, name: string];

/** What the script made. `origins` are the containers that it is, or was copied from. */
export type Made =
  | Scalar
  | { untouched: number | Read }
  | { assigned: Scalar; from: Read }
  | { edited: number; changes: [string, Made][] }
  | { origins: number[]; items: Made[] }
  | { origins: number[]; members: [string, Made][]; isCopy: boolean }
  | { failure: string };

export interface Answer {
  made: Made;
  /** The scalars that the script asked for by name and did not assign at once, in order. */
  reads: Read[];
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
  const states = new WeakMap(), lists = new WeakMap(), marks = new Map(), reads = [];
  let lastRead, described;
  BigInt.prototype.toJSON = function () { return { $int: String(this) }; };
  const isScalar = (value) => value === null || typeof value !== "object";

  function receive(sent) {
    if (isScalar(sent)) return sent;
    if ("dict" in sent) return dictionary(sent.dict);
    if ("list" in sent) return list(sent.items.map(receive), sent.list);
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

  const slotsOf = (state) =>
    (state.slots ??= new Map(parse(__members(state.id)).map(([name, ...sent]) => [name, sent.length ? { value: receive(sent[0]), isStored: true } : { isPending: true }])));
  function valueOf(state, name) {
    const slot = slotsOf(state).get(name);
    if (slot.isPending) Object.assign(slot, { isPending: false, value: receive(parse(__child(state.id, stringify(name)))) });
    return slot.value;
  }
  function assign(state, name, value) {
    if (typeof name === "symbol") return true;
    const from = lastRead && Object.is(lastRead.value, value) ? lastRead.from : undefined;
    if (from && reads.at(-1) === from) reads.pop();
    lastRead = undefined;
    if (!slotsOf(state).has(name)) state.isReshaped = true;
    state.slots.set(name, { value, from });
    return true;
  }
  const traps = {
    get(state, name, receiver) {
      if (!slotsOf(state).has(name)) return Reflect.get(Object.prototype, name, receiver);
      const slot = state.slots.get(name), value = valueOf(state, name);
      const from = slot.isStored ? [state.id, name] : slot.from;
      // Spreading describes each key just before it reads it, and says nothing about what the script is after.
      if (from && described !== slot) reads.push(from);
      described = undefined;
      lastRead = from && { value, from };
      return value;
    },
    set: assign,
    defineProperty: (state, name, { value }) => assign(state, name, value),
    has: (state, name) => slotsOf(state).has(name),
    deleteProperty: (state, name) => !slotsOf(state).delete(name) || (state.isReshaped = true),
    preventExtensions: () => false,
    ownKeys(state) {
      marks.set((state.mark ??= Symbol()), state.id);
      return [...slotsOf(state).keys(), state.mark];
    },
    getOwnPropertyDescriptor(state, name) {
      described = slotsOf(state).get(name);
      if (!described && name !== state.mark) return undefined;
      return { value: described && valueOf(state, name), writable: true, enumerable: true, configurable: true };
    },
  };
  function dictionary(id) {
    const state = { id }, proxy = new Proxy(state, traps);
    states.set(proxy, state);
    return proxy;
  }

  structuredClone = (value) => {
    if (isScalar(value)) return value;
    if (Array.isArray(value)) return value.map(structuredClone);
    const state = states.get(value);
    if (!state) return Object.fromEntries(Reflect.ownKeys(value).map((name) => [name, structuredClone(value[name])]));
    const copy = dictionary(state.id);
    states.get(copy).isReshaped = state.isReshaped;
    if (state.slots)
      states.get(copy).slots = new Map([...state.slots].map(([name, slot]) => [name, { ...slot, value: structuredClone(slot.value) }]));
    return copy;
  };

  const open = new Set();
  function describe(value) {
    if (typeof value === "bigint") return { int: String(value) };
    if (typeof value === "number" && (!Number.isFinite(value) || Object.is(value, -0))) return { float: value ? String(value) : value === 0 ? "-0" : "NaN" };
    if (value === undefined) return { failure: "undefined" };
    if (typeof value === "function" || typeof value === "symbol") return { failure: "a " + typeof value };
    if (isScalar(value)) return value;
    if (open.has(value)) return { failure: "a value that contains itself" };
    open.add(value);
    const made = describeObject(value);
    open.delete(value);
    return made;
  }
  function describeObject(value) {
    if (Array.isArray(value)) return { origins: lists.has(value) ? [lists.get(value)] : [], items: Array.from(value, describe) };
    const state = states.get(value);
    if (state && !state.slots) return { untouched: state.id };
    if (state) {
      const member = ([name, { isPending, value, from }]) =>
        [name, isPending ? { untouched: [state.id, name] } : from ? { assigned: describe(value), from } : describe(value)];
      if (state.isReshaped) return { origins: [state.id], members: [...state.slots].map(member), isCopy: false };
      const changes = [];
      state.slots.forEach((slot, name) => slot.isStored || slot.isPending || changes.push(member([name, slot])));
      return changes.length ? { edited: state.id, changes } : { untouched: state.id };
    }
    const kind = Object.prototype.toString.call(value).slice(8, -1);
    if (kind !== "Object") return { failure: "a " + kind };
    const origins = Object.getOwnPropertySymbols(value).filter((mark) => marks.has(mark)).map((mark) => marks.get(mark));
    return { origins, members: Object.keys(value).map((name) => [name, describe(value[name])]), isCopy: true };
  }

  return async (...candidates) => {
    const migrate = candidates.find((candidate) => typeof candidate === "function");
    if (!migrate) throw new Error("it has no function to run; write export default function (save) {…}");
    const save = receive(parse(__root()));
    let result = migrate(save);
    if (result instanceof Promise) result = await result;
    // An arrow function that only assigns or deletes returns a scalar without meaning to.
    return stringify({ made: describe(result === undefined || (isScalar(result) && !isScalar(save)) ? save : result), reads });
  };
})();`;

export const CALL = `__run(
  globalThis.__exports?.default, globalThis.__exports?.migrate,
  module.exports, module.exports?.default, module.exports?.migrate,
  typeof migrate === "function" && migrate,
)`;
