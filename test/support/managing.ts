import type { TestAnki } from './anki';
import type { TestClient } from './client';
import { collectionState } from './history';
import { tokensOf } from './tokens';

/** Adds notes in one go. `fields` is a Python list, in which `n` counts from 0. */
export const seedMany = (
  anki: TestAnki,
  { deck = 'Default', model = 'Basic', total = 1, fields = '[f"one of many {n}", "back"]', tags = '[]' },
): Promise<number[]> =>
  anki.python(`
from anki.collection import AddNoteRequest
requests = []
for n in range(${total}):
    note = col.new_note(col.models.by_name(${JSON.stringify(model)}))
    note.fields, note.tags = ${fields}, ${tags}
    requests.append(AddNoteRequest(note, col.decks.id(${JSON.stringify(deck)})))
col.add_notes(requests)
result = [request.note.id for request in requests]`);

/** Makes a write, lets `check` look at it, and undoes it. The reply must be short and the undo exact. */
export async function writeThenUndo(
  t: TestClient & { anki: TestAnki },
  tool: string,
  args: object,
  check: (result: any) => unknown,
) {
  const before = await collectionState(t.anki);
  const result = await t.call(tool, args);
  expect(tokensOf(result)).toBeLessThan(400);
  await check(result);
  const undone = await t.call('undo_change', { change_id: result.changeId });
  expect(undone.warning ?? '').not.toMatch(/Not as it was|Not restored|Kept/);
  expect(await collectionState(t.anki)).toEqual(before);
  return undone;
}
