import { isArrayName, type TypeName } from "./type-name";

const signed = (bits: bigint) => ({ min: -(2n ** (bits - 1n)), max: 2n ** (bits - 1n) - 1n });
const unsigned = (bits: bigint) => ({ min: 0n, max: 2n ** bits - 1n });

export const INTEGERS = {
  sbyte: signed(8n),
  byte: unsigned(8n),
  short: signed(16n),
  ushort: unsigned(16n),
  int: signed(32n),
  uint: unsigned(32n),
  long: signed(64n),
  ulong: unsigned(64n),
};

export type IntegerName = keyof typeof INTEGERS;
export const isIntegerName = (name: string): name is IntegerName => Object.hasOwn(INTEGERS, name);

/** Each type that is written as one token, with its name in the System namespace. */
export const SCALARS = {
  sbyte: "SByte",
  byte: "Byte",
  short: "Int16",
  ushort: "UInt16",
  int: "Int32",
  uint: "UInt32",
  long: "Int64",
  ulong: "UInt64",
  float: "Single",
  double: "Double",
  decimal: "Decimal",
  bool: "Boolean",
  string: "String",
  char: "Char",
  DateTime: "DateTime",
  DateTimeOffset: "DateTimeOffset",
  TimeSpan: "TimeSpan",
  Guid: "Guid",
  "byte[]": "Byte[]",
} as const;

export type ScalarName = keyof typeof SCALARS;
export const isScalarName = (name: string): name is ScalarName => Object.hasOwn(SCALARS, name);

export const TOKENS = ["object", "JToken", "JObject", "JArray", "JValue"];

export interface Collection {
  /** Loading makes a new one instead of adding to the one that is there. */
  readonly replaced?: boolean;
  readonly unique?: boolean;
  readonly sorted?: boolean;
  readonly reversed?: boolean;
  readonly isMap?: boolean;
  /** The class that Newtonsoft creates for an interface. */
  readonly createdAs?: string;
}

const COLLECTIONS: Record<string, Collection> = {
  List: {},
  LinkedList: {},
  Collection: {},
  ObservableCollection: {},
  IList: { createdAs: "List" },
  ICollection: { createdAs: "List" },
  IEnumerable: { createdAs: "List" },
  IReadOnlyList: { createdAs: "ReadOnlyCollection", replaced: true },
  IReadOnlyCollection: { createdAs: "ReadOnlyCollection", replaced: true },
  ReadOnlyCollection: { replaced: true },
  Queue: { replaced: true },
  Stack: { replaced: true, reversed: true },
  HashSet: { unique: true },
  ISet: { unique: true, createdAs: "HashSet" },
  SortedSet: { unique: true, sorted: true },
  Dictionary: { isMap: true },
  IDictionary: { isMap: true, createdAs: "Dictionary" },
  IReadOnlyDictionary: { isMap: true, replaced: true, createdAs: "ReadOnlyDictionary" },
  ReadOnlyDictionary: { isMap: true, replaced: true },
  SortedDictionary: { isMap: true, sorted: true },
  SortedList: { isMap: true, sorted: true },
};

export function collectionOf({ name, args }: TypeName): Collection | undefined {
  if (isArrayName(name)) return args.length === 1 ? { replaced: true } : undefined;
  const collection = Object.hasOwn(COLLECTIONS, name) ? COLLECTIONS[name] : undefined;
  return args.length === (collection?.isMap ? 2 : 1) ? collection : undefined;
}
