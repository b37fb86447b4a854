import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import type { SizeRow, ViewStatus } from "../src/extension/protocol";
import { ask } from "./actions";
import { host } from "./host";
import { Icon } from "./icon";
import { goTo } from "./navigation";
import { Button, Link, Spinner } from "./toolkit";
import { Treemap } from "./treemap";

/** Below this share of the whole, a path's own children are not listed until it is zoomed into. */
const MIN_OPENED_SHARE = 0.1;

export function Sizes({ status: { revision, baseline } }: { status: ViewStatus }): JSX.Element {
  const [pattern, setPattern] = useState("");
  const [size, setSize] = useState<SizeRow>();
  useEffect(
    () => void host.sizes(pattern).then((measured) => measured && setSize(measured)),
    [pattern, revision, baseline],
  );
  if (!size) return <Spinner label="Measuring" />;

  const pick = ({ largest, bytes }: SizeRow): void => void (bytes > 0 && goTo(largest));
  const listed = (parent: SizeRow, depth: number): [SizeRow, number][] =>
    parent.children.flatMap((child) => [
      [child, depth] as [SizeRow, number],
      ...(child.bytes >= MIN_OPENED_SHARE * size.bytes ? listed(child, depth + 1) : []),
    ]);
  const segments = pattern.split("/");
  return (
    <section class="sizes" aria-label="Sizes">
      <div class="sizes-bar">
        <p>
          {segments.map((segment, index) => {
            const path = segments.slice(0, index + 1).join("/");
            return (
              <span key={path}>
                {index > 0 && " / "}
                {path === pattern ? (
                  <strong>{segment || "Whole save"}</strong>
                ) : (
                  <Link onClick={() => setPattern(path)}>{segment || "Whole save"}</Link>
                )}
              </span>
            );
          })}{" "}
          <span class="about">{size.shown.bytes} before escaping and compression</span>
        </p>
        <Button secondary onClick={() => ask("pickBaseline")}>
          {baseline ? `Stop Comparing with ${baseline}` : "Show Growth Since…"}
        </Button>
      </div>
      <div class="sizes-body">
        <Treemap size={size} onPick={pick} />
        <div class="size-list">
          <table>
            <thead>
              <tr>
                <th>Path</th>
                <th>Size</th>
                <th>Share</th>
                {baseline && <th>Growth</th>}
                <th>Holds</th>
              </tr>
            </thead>
            <tbody>
              {listed(size, 0).map(([row, depth]) => (
                <tr key={row.path} data-path={row.path}>
                  <td style={{ paddingLeft: `${depth * 14 + 4}px` }}>
                    <Link onClick={() => pick(row)}>{row.name === "*" ? "* (each)" : row.name}</Link>
                    {row.hasChildren && (
                      <button
                        type="button"
                        class="zoom"
                        title="Zoom In"
                        aria-label={`Zoom into ${row.path}`}
                        onClick={() => setPattern(row.path)}
                      >
                        <Icon name="zoom-in" />
                      </button>
                    )}
                  </td>
                  <td>{row.shown.bytes}</td>
                  <td>{Math.round((100 * row.bytes) / size.bytes)}%</td>
                  {baseline && <td>{row.shown.growth}</td>}
                  <td class="about">{row.shown.holds}</td>
                </tr>
              ))}
            </tbody>
          </table>
        </div>
      </div>
    </section>
  );
}
