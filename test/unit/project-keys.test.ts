import { expect, test } from "vitest";
import { projectKeyFor } from "../../src/disk/project-keys";
import { unitySave } from "../support/corpus";
import { scratch } from "../support/scratch";

test("the password in Easy Save's defaults is found, past a field that only looks like one", async () => {
  const asset = "Assets/Plugins/Easy Save 3/Resources/ES3/ES3Defaults.asset";
  const { root } = scratch({
    "Assets/Login.prefab": "MonoBehaviour:\n  passwordLabel: Enter it here\n",
    [asset]: "MonoBehaviour:\r\n  settings:\r\n    encryptionType: 1\r\n    encryptionPassword: password\r\n",
  });
  expect(await projectKeyFor(root, unitySave("es3/aes.es3"), {})).toEqual({
    name: `encryptionPassword in ${asset}`,
    secret: "password",
  });
});
