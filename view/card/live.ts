// Shows a card with its own scripts running, in a frame that is made for that one card and trusted with nothing.
import { seedRandom } from './chance';
import { LiveKeys } from './live-keys';
import { renderMath } from './math';
import { bytesOf, embedInCss, embedMedia, type FileLoader, isStored, textOfFile } from './media';
import type { FromFrame, ToFrame } from './messages';
import { installImporter, withOwnImports } from './modules';
import { installReviewer, runScripts } from './reviewer';
import { settle, stage, surround } from './stage';

type Run = Extract<ToFrame, { type: 'run' }>;

export class LiveCard {
  readonly keys: LiveKeys;
  private shown: Promise<unknown> = Promise.resolve();

  constructor(
    { library, seed }: Run,
    private readonly load: FileLoader,
    send: (message: FromFrame) => void,
  ) {
    document.head.append(Object.assign(document.createElement('script'), { text: library }));
    seedRandom(seed);
    installReviewer((command) => {
      if (command === 'ans') send({ type: 'turn' });
      if (command.startsWith('play:')) send({ type: 'play', marker: command.slice('play:'.length) });
    });
    installImporter((name) => textOfFile(name, load));
    this.serveMedia();

    this.keys = new LiveKeys(send);
    // A link would try to take the frame elsewhere, even one to `#`.
    addEventListener(
      'click',
      (event) => (event.target as Element).closest('a') && event.preventDefault(),
      true,
    );
  }

  /** In turn, since an answer's scripts count on those of its question. */
  show({ side }: Run): Promise<unknown> {
    this.shown = this.shown
      .then(async () => {
        const parsed = Object.assign(document.createElement('template'), { innerHTML: side.html }).content;
        await this.embed(parsed);
        if (!stage.hasChildNodes()) surround(side.surroundings);
        stage.replaceChildren(parsed);
        await runScripts(stage, (script, inert) => this.run(script, inert));
        await renderMath(stage);
        settle();
        this.keys.release();
      })
      .catch(() => stage.replaceChildren(side.text));
    return this.shown;
  }

  private async run(script: HTMLScriptElement, inPlaceOf: Element): Promise<boolean> {
    const name = script.getAttribute('src');
    const code = name ? await textOfFile(name, this.load) : script.text;
    script.removeAttribute('src');
    inPlaceOf.replaceWith(Object.assign(script, { text: withOwnImports(code ?? '') }));
    return code !== undefined;
  }

  private async embed(content: ParentNode): Promise<void> {
    const links = [...content.querySelectorAll('link[rel=stylesheet]')];
    for (const link of links) {
      const textContent = `@import ${JSON.stringify(link.getAttribute('href'))};`;
      link.replaceWith(Object.assign(document.createElement('style'), { textContent }));
    }
    const sheets = [...content.querySelectorAll('style:not([data-embedded])')].map(async (sheet) => {
      sheet.setAttribute('data-embedded', '');
      if (/@import|url\(/.test(sheet.textContent))
        sheet.textContent = await embedInCss(sheet.textContent, this.load);
    });
    await Promise.all([...sheets, embedMedia(content, this.load)]);
  }

  /** The frame can load nothing, so what its scripts ask for is handed to them. */
  private serveMedia(): void {
    window.fetch = async (request) => {
      const file = await this.load(request instanceof Request ? request.url : String(request));
      return 'data' in file
        ? new Response(bytesOf(file.data), { headers: { 'content-type': file.mimeType } })
        : new Response(null, { status: 404 });
    };
    const changes = { subtree: true, childList: true, attributeFilter: ['src'] };
    new MutationObserver(() => void this.embed(document.documentElement)).observe(
      document.documentElement,
      changes,
    );

    const onRefused = (event: Event): void => {
      const { target } = event;
      if (!event.isTrusted || !(target instanceof Element)) return;
      // A picture's `src` is away while its file is fetched.
      if (!isStored(target.getAttribute('src') ?? 'away')) return;
      event.stopImmediatePropagation();
      if (!(target instanceof HTMLScriptElement)) return;
      const script = Object.assign(document.createElement('script'), { type: target.type });
      script.setAttribute('src', target.getAttribute('src') ?? '');
      void this.run(script, target).then((ran) => target.dispatchEvent(new Event(ran ? 'load' : 'error')));
    };
    addEventListener('error', onRefused, true);
  }
}
