import { format, getLocation, type Node, parseTree } from "jsonc-parser";
import * as vscode from "vscode";
import { pointerOf } from "../../core/readable/place";
import { isTagName } from "../../core/readable/tags";
import { LANGUAGE, TEXT_SCHEME } from "../uris";
import type { ReadableFiles } from "./file-system";

const NUMBER = String.raw`\s*(-?[\d.]+(?:[eE][+-]?\d+)?)\s*`;
const COLOR = new RegExp(String.raw`(?<="\$Color"\s*:\s*)\[${NUMBER},${NUMBER},${NUMBER},${NUMBER}\]`, "g");
/** Beyond this, building an outline would hold up the extension host. */
const MAX_OUTLINE_LENGTH = 1_000_000;

const rangeOf = (document: vscode.TextDocument, offset: number, length: number): vscode.Range =>
  new vscode.Range(document.positionAt(offset), document.positionAt(offset + length));

/** Completion, colours, formatting and the outline for readable JSON. */
export function registerLanguage(files: ReadableFiles): vscode.Disposable[] {
  return [
    vscode.languages.registerCompletionItemProvider(
      { scheme: TEXT_SCHEME },
      { provideCompletionItems: (document, position) => complete(files, document, position) },
      "$",
      '"',
    ),
    vscode.languages.registerColorProvider(LANGUAGE, {
      provideDocumentColors: (document) =>
        [...document.getText().matchAll(COLOR)].map(({ 0: text, index, 1: red, 2: green, 3: blue, 4: alpha }) => ({
          range: rangeOf(document, index, text.length),
          color: new vscode.Color(Number(red), Number(green), Number(blue), Number(alpha)),
        })),
      provideColorPresentations: ({ red, green, blue, alpha }) => [
        new vscode.ColorPresentation(
          `[${[red, green, blue, alpha].map((part) => part.toFixed(4).replace(/(?<=\.\d+)0+$/, "")).join(", ")}]`,
        ),
      ],
    }),
    vscode.languages.registerDocumentFormattingEditProvider(LANGUAGE, {
      provideDocumentFormattingEdits: (document, options) =>
        format(document.getText(), undefined, { ...options, keepLines: true }).map(({ offset, length, content }) =>
          vscode.TextEdit.replace(rangeOf(document, offset, length), content),
        ),
    }),
    vscode.languages.registerDocumentSymbolProvider(LANGUAGE, {
      provideDocumentSymbols(document) {
        const text = document.getText();
        return text.length > MAX_OUTLINE_LENGTH ? [] : symbolsIn(document, parseTree(text));
      },
    }),
  ];
}

async function complete(
  files: ReadableFiles,
  document: vscode.TextDocument,
  position: vscode.Position,
): Promise<vscode.CompletionItem[]> {
  const { save, path } = files.viewOf(document.uri);
  const text = document.getText();
  const { isAtPropertyKey, path: segments, previousNode } = getLocation(text, document.offsetAt(position));
  const above = segments
    .slice(0, isAtPropertyKey ? -1 : undefined)
    .map(String)
    .filter((segment) => !isTagName(segment));
  const { types, members, names } = await save.remote.completions(path + pointerOf(above));
  const typed = previousNode?.type === "property" ? undefined : previousNode;
  const values = names.map((name): vscode.CompletionItem => {
    const range = typed && rangeOf(document, typed.offset, typed.length);
    // Filtering by what is there already would leave only the present name.
    const filterText = range && document.getText(range);
    return {
      label: name,
      kind: vscode.CompletionItemKind.EnumMember,
      insertText: JSON.stringify(name),
      range,
      filterText,
    };
  });
  if (!isAtPropertyKey && (values.length || typed?.type === "string")) return values;
  const range =
    previousNode && isAtPropertyKey ? rangeOf(document, previousNode.offset, previousNode.length) : undefined;
  const hasValue = range !== undefined && /^\s*:/.test(text.slice(document.offsetAt(range.end)));
  const item = (name: string, json: string, kind: vscode.CompletionItemKind): vscode.CompletionItem => {
    const key = JSON.stringify(name);
    const insertText = hasValue ? key : isAtPropertyKey ? `${key}: ${json}` : `{${key}: ${json}}`;
    return { label: name, kind, range, filterText: isAtPropertyKey ? key : name, insertText };
  };
  return [
    ...types.map(({ name, initial }) => item(`$${name}`, initial, vscode.CompletionItemKind.Struct)),
    ...(isAtPropertyKey ? members : []).map(({ name, json }) => item(name, json, vscode.CompletionItemKind.Field)),
  ];
}

function symbolsIn(document: vscode.TextDocument, node: Node | undefined): vscode.DocumentSymbol[] {
  return (node?.children ?? []).flatMap((child, index) => {
    const [key, value] = child.type === "property" ? (child.children ?? []) : [undefined, child];
    if (key && isTagName(key.value)) return symbolsIn(document, value);
    if (!key && !value?.children) return [];
    const range = rangeOf(document, child.offset, child.length);
    const kind =
      value?.type === "array"
        ? vscode.SymbolKind.Array
        : value?.type === "object"
          ? vscode.SymbolKind.Object
          : vscode.SymbolKind.Field;
    const symbol = new vscode.DocumentSymbol(key ? key.value.trim() || '""' : String(index), "", kind, range, range);
    symbol.children = symbolsIn(document, value);
    return [symbol];
  });
}
