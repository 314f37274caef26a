import { useAnki } from '../../../support/server';

const t = useAnki();

it("turns App Nap off through Anki's helper, which only a Mac has", async () => {
  const calls = await t.anki.python(`
import sys, types
from aqt import _macos_helper as helpers
result, real = [], helpers.macos_helper
helpers.macos_helper = types.SimpleNamespace(disable_appnap=lambda calls=result: calls.append("disabled"))
sys.modules["ankimcp.addon.start"].keep_awake()
helpers.macos_helper = real`);
  expect(calls).toEqual(['disabled']);
});
