import { eventually, type TestAnki } from './anki';

type Desktop = Pick<TestAnki, 'python'>;

/** Acts as the person at a window that has a note editor. */
export function editorIn(anki: Desktop, window: 'Browser' | 'EditCurrent' | 'AddCards') {
  const python = (code: string) =>
    anki.python(`import aqt\neditor = aqt.dialogs._dialogs["${window}"][1].editor\n${code}`);

  async function script(code: string) {
    await python(
      `mw.seen = []\neditor.web.evalWithCallback(${JSON.stringify(code)}, mw.seen.append)\nresult = None`,
    );
    return eventually(() => anki.python('result = mw.seen[0]'));
  }

  const fields = `[...document.querySelectorAll(".rich-text-editable")].map((each) => each.shadowRoot.querySelector("anki-editable"))`;
  return {
    /** What the fields show, which may not be saved yet. */
    shown: (): Promise<string[]> => script(`${fields}.map((field) => field.textContent)`),
    cursorField: (): Promise<number> =>
      script(`${fields}.findIndex((field) => field.getRootNode().activeElement)`),
    async putCursorIn(field: number) {
      await eventually(async () => {
        await python(
          `editor.parentWindow.activateWindow()\neditor.web.setFocus()\neditor.web.eval("focusField(${field})")`,
        );
        expect(await this.cursorField()).toBe(field);
      });
    },
    /** Anki saves this 600 ms later. */
    type: (text: string) => script(`document.execCommand("insertText", false, ${JSON.stringify(text)})`),
    close: () => python('editor.parentWindow.close()'),
  };
}

export const undoState = (anki: Desktop) =>
  anki.python('status = col.undo_status()\nresult = [status.undo, status.redo, status.last_step]');

export async function startReview(anki: Desktop, deck: string) {
  await anki.python(`col.decks.select(col.decks.id_for_name("${deck}"))\nmw.moveToState("review")`);
  return eventually(() => anki.python<number>('result = mw.reviewer.card.id'));
}
