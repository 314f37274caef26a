import type { Locator, Page } from 'playwright-core';
import type { TestAnki } from './anki';
import { bluePng } from './pictures';

/** Drops or pastes a file, or text in several formats, as the browser reports it. */
export function bring(
  target: Locator,
  how: 'drop' | 'paste',
  content: Buffer | Record<string, string> = bluePng(40, 30),
  name = 'a.png',
) {
  return target.evaluate(
    (element, [how, content, name]: any) => {
      const { DataTransfer, DragEvent, ClipboardEvent } = globalThis as any;
      const data = new DataTransfer();
      const type = name.endsWith('.wav') ? 'audio/wav' : 'image/png';
      if (Array.isArray(content)) data.items.add(new File([new Uint8Array(content)], name, { type }));
      else for (const [format, text] of Object.entries(content)) data.setData(format, text);
      const init = { bubbles: true, cancelable: true, dataTransfer: data, clipboardData: data };
      element.dispatchEvent(new (how === 'drop' ? DragEvent : ClipboardEvent)(how, init));
    },
    [how, Buffer.isBuffer(content) ? [...content] : content, name],
  );
}

/** The fields of each note that matches. */
export async function fieldsMatching(anki: TestAnki, query: string): Promise<string[][]> {
  const notes = await anki.call('findNotes', { query });
  return (await anki.call('notesInfo', { notes })).map(({ fields }) =>
    Object.values<any>(fields).map(({ value }) => value),
  );
}

export function editorOn(page: Page) {
  const field = (name: string) => page.getByRole('textbox', { name, exact: true });
  return {
    field,
    front: page.frameLocator('iframe[title="Front of the card"]'),
    back: page.frameLocator('iframe[title="Back of the card"]'),
    /** Types at the end of a field. */
    async append(name: string, text: string) {
      await field(name).press('Control+End');
      await page.keyboard.type(text);
    },
    /** The next such request is carried out, and its reply is lost. */
    async loseReplyTo(action: string) {
      let isLost = false;
      await page.route('**/*', async (route) => {
        if (isLost || !route.request().postData()?.includes(`"action":"${action}"`)) return route.fallback();
        isLost = true;
        await route.fetch();
        await route.abort();
      });
    },
  };
}
