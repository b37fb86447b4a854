// Runs inside VS Code's extension host, through @vscode/test-electron.
const assert = require("node:assert/strict");
const { createHash } = require("node:crypto");
const { copyFileSync, readFileSync, writeFileSync } = require("node:fs");
const { join } = require("node:path");
const { setTimeout: delay } = require("node:timers/promises");
const vscode = require("vscode");

const run = vscode.commands.executeCommand;
const activeInput = () => vscode.window.tabGroups.activeTabGroup.activeTab?.input;

function copy(name, source = "edited/intact.json") {
  const file = join(vscode.workspace.workspaceFolders[0].uri.fsPath, name);
  copyFileSync(join(__dirname, "..", "reference", "saves", "godot", source), file);
  return vscode.Uri.file(file);
}

async function until(check) {
  for (let tries = 0; tries < 200 && !check(); tries++) await delay(50);
  assert.ok(check(), `Timed out waiting for ${check}`);
}

async function editorFor(name) {
  await run("vscode.open", copy(name));
  return activeInput().viewType ?? "text";
}

async function openAsJson(uri) {
  await run("savewright.editAsJson", uri);
  return vscode.window.activeTextEditor;
}

function replace(editor, old, text) {
  const { document } = editor;
  const start = document.getText().indexOf(old);
  return editor.edit((edit) =>
    edit.replace(new vscode.Range(document.positionAt(start), document.positionAt(start + old.length)), text),
  );
}

const tests = {
  async "names that are clearly saves open in the editor"() {
    const names = [
      "a.sav",
      "a.save",
      "a.es3",
      "a.v2.sav",
      "a.sav.1",
      "slot_0.json",
      "slot_98.json",
      "slot_1.json.bak",
      "slot_1.v12.json",
      "save.json",
      "save.json.2",
      "save.v2.json",
    ];
    for (const name of names) assert.equal(await editorFor(name), "savewright.save", name);
  },

  async "ordinary JSON is never taken over, but can be opened as a save"() {
    for (const name of ["package.json", "settings.json", "slot_machine.json", "autosave.json", "save.schema.json"])
      assert.equal(await editorFor(name), "text", name);
    await run("savewright.open", copy("player.json"));
    assert.equal(activeInput().viewType, "savewright.save");
  },

  async "every declared command is registered"() {
    const registered = await vscode.commands.getCommands();
    const declared = require("../../package.json").contributes.commands.map(({ command }) => command);
    assert.deepEqual(registered.filter((command) => /^savewright\.\w+$/.test(command)).sort(), declared.sort());
  },

  async "saving the JSON view signs the real save"() {
    const uri = copy("viewed.sav");
    const editor = await openAsJson(uri);
    assert.equal(editor.document.languageId, "savewright-json");
    await replace(editor, "1250", "7");
    assert.ok(await editor.document.save());
    const { body, sha256 } = JSON.parse(readFileSync(uri.fsPath, "utf8"));
    assert.match(body, /"s:gold","i:7"/);
    assert.equal(sha256, createHash("sha256").update(body).digest("hex"));
  },

  async "the JSON view marks every problem where it is, and is not saved"() {
    const uri = copy("problems.sav", "rpg/slot_v3.json");
    const editor = await openAsJson(uri);
    await replace(editor, "[1042.5, -318.1]", "[1]");
    await replace(editor, "7046029254386353131", "99999999999999999999");
    await replace(editor, '"level": 12', '"level": "high"');
    const marks = () => vscode.languages.getDiagnostics(editor.document.uri);
    await until(() => marks().length === 3);
    assert.deepEqual(
      marks()
        .sort((a, b) => a.range.start.compareTo(b.range.start))
        .map(({ range, message }) => [editor.document.getText(range), message.split(".")[0]]),
      [
        ['"high"', "This changes the type from int to String"],
        ['{"$Vector2": [1]}', "A Vector2 has 2 components, not 1"],
        ["99999999999999999999", "99999999999999999999 does not fit a 64-bit int"],
      ],
    );
    assert.equal(await editor.document.save(), false);
    await run("workbench.action.revertAndCloseActiveEditor");
  },

  async "a save that is not on disk opens, and cannot be written"() {
    const bytes = readFileSync(copy("virtual.sav").fsPath);
    const writes = [];
    const provider = vscode.workspace.registerFileSystemProvider("memory", {
      onDidChangeFile: new vscode.EventEmitter().event,
      watch: () => ({ dispose() {} }),
      stat: () => ({ type: vscode.FileType.File, ctime: 0, mtime: 0, size: bytes.length }),
      readFile: () => bytes,
      readDirectory: () => [],
      ...Object.fromEntries(
        ["writeFile", "createDirectory", "rename", "delete"].map((change) => [change, (uri) => writes.push(uri)]),
      ),
    });
    const uri = vscode.Uri.parse("memory:/virtual.sav");
    await run("vscode.open", uri);
    assert.equal(activeInput().viewType, "savewright.save");
    await run("savewright.sign");
    await vscode.env.clipboard.writeText("before");
    await run("savewright.copyReport", uri);
    const { document } = await openAsJson(uri);
    assert.match(document.getText(), /"(gold|coins)": 1250/);
    assert.equal((await vscode.workspace.fs.stat(document.uri)).permissions, vscode.FilePermission.Readonly);
    assert.deepEqual([writes, await vscode.env.clipboard.readText()], [[], "before"]);
    await run("workbench.action.closeAllEditors");
    provider.dispose();
  },

  async "a migration writes the next version's file and opens it"() {
    const source = copy("slot_3.json", "rpg/slot_v2.json");
    const migrations = [{ from: 2, to: 3, patch: [{ op: "default", path: "/body/silver", value: 0 }] }];
    writeFileSync(
      join(source.fsPath, "..", "savewright.json"),
      JSON.stringify({ saves: [{ files: ["slot_*.json"], version: { current: 3 }, migrations }] }),
    );
    await run("savewright.migrateToNext", source);
    assert.match(activeInput().uri.fsPath, /slot_3\.v3\.json$/);
    const expected = copy("expected.json", "rpg/slot_v2_migrated.json");
    const [ours, theirs] = [activeInput().uri, expected].map(({ fsPath }) => JSON.parse(readFileSync(fsPath, "utf8")));
    assert.equal(ours.version, 3);
    assert.equal(ours.body.slice(-60), theirs.body.slice(-60));
  },
};

exports.run = async () => {
  let failed = 0;
  for (const [name, test] of Object.entries(tests)) {
    try {
      await test();
      console.log(`ok: ${name}`);
    } catch (error) {
      failed++;
      console.log(`FAILED: ${name}\n${error.stack}`);
    }
    await run("workbench.action.closeAllEditors");
  }
  console.log(`host: ${Object.keys(tests).length - failed} passed, ${failed} failed`);
  assert.equal(failed, 0);
};
