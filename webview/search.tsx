import type { JSX } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import type { Matches } from "../src/extension/protocol";
import { host } from "./host";
import { chordOf, claim } from "./keyboard";
import { focusTree, inTurn, reveal } from "./navigation";
import { state, update } from "./store";
import { Field, Tool } from "./toolkit";

const TYPING_PAUSE_MILLISECONDS = 120;

export function Search({ revision }: { revision: number }): JSX.Element {
  const { query } = state;
  const [found, setFound] = useState<Matches & { query: string }>();
  const [current, setCurrent] = useState(0);
  const shownQuery = useRef("");

  const show = (index: number, listed: number): void => {
    if (!listed) return;
    const wrapped = (index + listed) % listed;
    setCurrent(wrapped);
    void inTurn(async () => reveal(await host.matchPath(wrapped)));
  };

  useEffect(() => {
    const timer = setTimeout(async () => {
      const matches = await host.search(query);
      if (!matches) return;
      setFound({ ...matches, query });
      // After an edit the count is renewed, but the selection stays where the user is.
      if (shownQuery.current !== query) show(0, matches.listed);
      shownQuery.current = query;
    }, TYPING_PAUSE_MILLISECONDS);
    return () => clearTimeout(timer);
  }, [query, revision]);

  const listed = found?.query === query ? found.listed : 0;
  const onKeyDown = (event: KeyboardEvent): void => {
    const chord = chordOf(event);
    if (!["Enter", "Shift+Enter", "Escape", "ArrowDown"].includes(chord)) return;
    claim(event);
    if (chord === "Escape") update({ query: "" });
    if (chord.endsWith("Enter")) show(current + (event.shiftKey ? -1 : 1), listed);
    else focusTree();
  };
  const count =
    found?.query !== query
      ? "Searching…"
      : listed
        ? `${Math.min(current + 1, listed)} of ${found.count.toLocaleString("en-US")}`
        : "No results";
  return (
    <search class="search">
      <Field
        id="search"
        label="Find keys and values"
        hideLabel
        placeholder="Find"
        value={query}
        onInput={(text) => update({ query: text })}
        onKeyDown={onKeyDown}
      />
      <span class="count" role="status">
        {query && count}
      </span>
      {query && (
        <Tool icon="arrow-up" label="Previous Match" disabled={!listed} onClick={() => show(current - 1, listed)} />
      )}
      {query && (
        <Tool icon="arrow-down" label="Next Match" disabled={!listed} onClick={() => show(current + 1, listed)} />
      )}
    </search>
  );
}

/** `text` with the matches of the search marked. */
export function Marked({ text }: { text: string }): JSX.Element {
  const { query } = state;
  const start = query ? text.toLowerCase().indexOf(query.toLowerCase()) : -1;
  if (start < 0) return <>{text}</>;
  return (
    <>
      {text.slice(0, start)}
      <mark>{text.slice(start, start + query.length)}</mark>
      <Marked text={text.slice(start + query.length)} />
    </>
  );
}
