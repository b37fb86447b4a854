import { hierarchy, treemap } from "d3-hierarchy";
import type { JSX } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import type { SizeRow } from "../src/extension/protocol";

const TITLE_HEIGHT = 18;
const DOMINANT = 0.8;
const COLORS = ["blue", "green", "purple", "yellow", "red"];
/** Smaller tiles have no room for a title, and tiny ones cannot be seen or hit. */
const [MIN_TITLED, MIN_DRAWN] = [{ width: 36, height: TITLE_HEIGHT }, 3];

/** A picture of the list beside it, which is what a keyboard or screen reader uses. */
export function Treemap({ size, onPick }: { size: SizeRow; onPick(size: SizeRow): void }): JSX.Element {
  const ref = useRef<HTMLDivElement>(null);
  const [box, setBox] = useState<[number, number]>([0, 0]);
  useEffect(() => {
    const observer = new ResizeObserver(([{ contentRect }]) => setBox([contentRect.width, contentRect.height]));
    observer.observe(ref.current as Element);
    return () => observer.disconnect();
  }, []);

  const ownBytes = ({ bytes, children }: SizeRow): number =>
    Math.max(0, bytes - children.reduce((sum, child) => sum + child.bytes, 0));
  const layout = treemap<SizeRow>()
    .size(box)
    .round(true)
    .paddingInner(2)
    .paddingOuter(({ depth }) => (depth ? 2 : 0))
    .paddingTop(({ depth, y0, y1 }) => (depth ? (y1 - y0 > 2 * TITLE_HEIGHT ? TITLE_HEIGHT : 2) : 0));
  const root = layout(hierarchy(size).sum(ownBytes));
  // Colour by the first level at which the save really divides.
  let divided = root;
  while (divided.children?.[0].children && divided.children[0].data.bytes > DOMINANT * divided.data.bytes)
    [divided] = divided.children;
  return (
    <div class="treemap" ref={ref} aria-hidden="true">
      {root.descendants().map((tile) => {
        const [width, height] = [tile.x1 - tile.x0, tile.y1 - tile.y0];
        if (!tile.depth || width < MIN_DRAWN || height < MIN_DRAWN) return null;
        const branch = divided.children?.findIndex((child) => tile.ancestors().includes(child)) ?? -1;
        const tint = branch < 0 ? "foreground" : COLORS[branch % COLORS.length];
        const style = {
          left: `${tile.x0}px`,
          top: `${tile.y0}px`,
          width: `${width}px`,
          height: `${height}px`,
          "--tint": `var(--vscode-charts-${tint})`,
        };
        const { path, name, shown } = tile.data;
        const hasTitle =
          width >= MIN_TITLED.width && height >= (tile.children ? 2 * TITLE_HEIGHT + 1 : MIN_TITLED.height);
        return (
          <button
            type="button"
            key={path}
            class="tile"
            tabIndex={-1}
            style={style}
            title={`${path}\n${shown.bytes}`}
            onClick={() => onPick(tile.data)}
          >
            {hasTitle && `${name}  ${shown.bytes}`}
          </button>
        );
      })}
    </div>
  );
}
