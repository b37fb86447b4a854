import "@vscode/codicons/dist/codicon.css";
import "./styles/page.css";
import "./styles/tree.css";
import "./styles/sizes.css";
import { type JSX, render } from "preact";
import type { ViewStatus } from "../src/extension/protocol";
import { perform } from "./actions";
import { Footer } from "./footer";
import { AddForm, PathForm } from "./forms";
import { Banners, Header } from "./header";
import { host, view } from "./host";
import { onViewKey } from "./keyboard";
import { focusTree, inTurn, refresh } from "./navigation";
import { Sizes } from "./sizes";
import { state, update, useStore } from "./store";
import { Toolbar } from "./toolbar";
import { Tree } from "./tree";
import { Opening, Unopened } from "./unopened";

function App(): JSX.Element {
  useStore();
  const { status, tab, adding, prompt } = state;
  if (!status) return <Opening />;
  if (!status.isOpen) return <Unopened status={status} />;
  return (
    <>
      <Header status={status} />
      <Toolbar status={status} />
      <main>
        <Banners status={status} />
        {adding && tab === "values" && <AddForm key={adding.path} {...adding} />}
        {prompt && <PathForm />}
        {tab === "values" ? <Tree /> : <Sizes status={status} />}
      </main>
      {tab === "values" && <Footer />}
    </>
  );
}

function showStatus(status: ViewStatus | undefined): void {
  update({ status });
  if (status?.isOpen) void inTurn(() => state.page.revision >= status.revision || !state.page.revision || refresh());
}

Object.assign(view, { changed: showStatus, perform });
document.body.addEventListener("keydown", onViewKey);
window.addEventListener("focus", () => setTimeout(() => document.activeElement === document.body && focusTree()));
render(<App />, document.body);
void host.status().then((status) => state.status || showStatus(status));
