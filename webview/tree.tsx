import type { JSX } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { onTreeKey } from "./keyboard";
import { attachScroller, focusTree, inTurn, onScroll, ROW_HEIGHT, restoreTree, rowAt } from "./navigation";
import { menuContext, RowView, rowElementId } from "./row";
import { state } from "./store";

/** Draws only the rows in view. Long lists come folded into ranges, which keeps the height within what a browser allows. */
export function Tree(): JSX.Element {
  const ref = useRef<HTMLDivElement>(null);
  useEffect(() => {
    attachScroller(ref.current);
    void inTurn(restoreTree).then(() => document.activeElement === document.body && focusTree());
    const observer = new ResizeObserver(() => state.page.total > 0 && onScroll());
    observer.observe(ref.current as Element);
    return () => {
      observer.disconnect();
      attachScroller(null);
    };
  }, []);
  const { page, selected, onlyChanges } = state;
  const isEmpty = page.total === 0 && page.revision > 0;
  return (
    <>
      {isEmpty && (
        <p class="empty">
          {onlyChanges ? "There are no unsaved changes." : "This save holds no values. Use Add to make one."}
        </p>
      )}
      <div
        ref={ref}
        class="tree"
        role="tree"
        aria-label={onlyChanges ? "Unsaved changes" : "Values of the save"}
        aria-activedescendant={selected && rowAt(selected.index) ? rowElementId(selected.index) : undefined}
        data-vscode-context={menuContext(selected?.row)}
        tabIndex={0}
        onKeyDown={onTreeKey}
        onScroll={onScroll}
      >
        <div class="rows" role="none" style={{ height: `${page.total * ROW_HEIGHT}px` }}>
          {page.rows.map((row, offset) => (
            <RowView key={row.id} row={row} index={page.first + offset} />
          ))}
        </div>
      </div>
    </>
  );
}
