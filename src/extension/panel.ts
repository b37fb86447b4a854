import { type BirpcReturn, createBirpc } from "birpc";
import * as vscode from "vscode";
import { withPlainError } from "../session/channel";
import { BROWSING_METHODS } from "../session/view";
import { HOST_ACTIONS } from "./host-actions";
import { showFailure } from "./messages";
import type { OpenSave } from "./open-save";
import { pageFor } from "./page";
import type { Browsing, HostApi, ViewApi } from "./protocol";
import type { Services } from "./services";

type Promised<Api> = {
  [Name in keyof Api]: Api[Name] extends (...args: infer Args) => infer Result
    ? (...args: Args) => Awaited<Result> | Promise<Awaited<Result>>
    : never;
};

/** Shows `save` in a webview, and relays between the two until the panel closes. */
export function connectPanel(
  panel: vscode.WebviewPanel,
  save: OpenSave,
  services: Services,
): BirpcReturn<ViewApi, object> {
  const { webview } = panel;
  const dist = vscode.Uri.joinPath(services.context.extensionUri, "dist");
  const host: Promised<HostApi> = {
    ...(Object.fromEntries(BROWSING_METHODS.map((name) => [name, save.remote[name]])) as unknown as Promised<Browsing>),
    status: () => save.status,
    edit: (edit, revision) => save.edit(edit, revision),
    act: async (action, path) =>
      (await HOST_ACTIONS[action]({ ...services, save, panel, path: path ?? "" }).then(undefined, showFailure)) ??
      undefined,
  };
  const subscriptions: vscode.Disposable[] = [];
  let isOpen = true;
  const view = createBirpc<ViewApi, object>(host, {
    post: (message) => void (isOpen && webview.postMessage(message)),
    on: (listener) => void subscriptions.push(webview.onDidReceiveMessage(listener)),
    serialize: withPlainError,
    eventNames: ["changed", "perform"],
    timeout: -1,
  });
  subscriptions.push(save.onDidChange(() => save.status && view.changed(save.status)));
  panel.onDidDispose(() => {
    isOpen = false;
    for (const subscription of subscriptions) subscription.dispose();
  });
  webview.options = { enableScripts: true, localResourceRoots: [dist] };
  webview.html = pageFor(webview, dist);
  return view;
}
