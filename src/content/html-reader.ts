import { type AnyNode, type Element, isTag, isText } from 'domhandler';
import { DomUtils, parseDocument } from 'htmlparser2';
import { isHidden, visibilityRules, type VisibilityRule } from './hidden';
import { TextWriter } from './text-writer';

const words = (list: string): Set<string> => new Set(list.split(' '));
const NEVER_SHOWN = words('script style template title noscript iframe canvas svg select textarea button rp');
const BLOCKS = words(
  'address article aside blockquote caption center dd details div dl dt fieldset figcaption figure footer ' +
    'form h1 h2 h3 h4 h5 h6 header hr main nav ol p pre section summary table tr ul',
);
const SCRIPT_SIGNS: Record<string, string> = { sup: '^', sub: '_' };

export interface ReadOptions {
  /** Also read what takes a click to see: hints and closed `<details>`. */
  unfold?: boolean;
  /** Put file names in the text. A person sees none, and `france.png` gives an answer away. */
  nameFiles?: boolean;
  /** Rewrites each run of text. */
  rewrite?: (text: string) => string;
}

export interface Reading {
  /** The text before `<hr id=answer>`, empty without that rule. */
  aboveRule: string;
  text: string;
  /** The `src` of each visible picture. */
  pictures: string[];
}

/** What a person would see of some HTML, without running its scripts. */
export function readHtml(html: string, options: ReadOptions = {}): Reading {
  const document = parseDocument(html);
  const styles = DomUtils.getElementsByTagName('style', document);
  const rules = styles.flatMap((style) => visibilityRules(DomUtils.textContent(style)));
  return new HtmlReader(rules, options).read(document.children);
}

export function hasClass(element: Element, name: string): boolean {
  return (element.attribs.class ?? '').split(/\s+/).includes(name);
}

type Step = AnyNode | (() => void);

class HtmlReader {
  private readonly out = new TextWriter();
  private readonly pictures: string[] = [];
  private readonly listNumbers = new Map<AnyNode, number>();
  private aboveRule?: string;
  private preDepth = 0;

  constructor(
    private readonly rules: VisibilityRule[],
    private readonly options: ReadOptions,
  ) {}

  read(nodes: AnyNode[]): Reading {
    // A stack of our own, because pasted HTML can nest deeper than the call stack goes.
    const steps: Step[] = nodes.toReversed();
    for (let step = steps.pop(); step; step = steps.pop()) {
      if (typeof step === 'function') step();
      else if (isText(step)) this.readText(step.data);
      else if (isTag(step) && this.isShown(step)) {
        for (const next of this.enter(step).toReversed()) steps.push(next);
      }
    }
    return { aboveRule: this.aboveRule ?? '', text: this.out.take(), pictures: this.pictures };
  }

  private readText(data: string): void {
    const text = this.options.rewrite?.(data) ?? data;
    if (this.preDepth > 0) this.out.writeVerbatim(text);
    else this.out.write(text);
  }

  private isShown(element: Element): boolean {
    if (NEVER_SHOWN.has(element.name)) return false;
    if (this.options.unfold && hasClass(element, 'hint') && element.name === 'div') return true;
    return !isHidden(element, this.rules);
  }

  /** Writes what opens the element, and returns the steps that read and close it. */
  private enter(element: Element): Step[] {
    const { name, attribs } = element;
    if (name === 'br') this.out.breakLine();
    if (name === 'img') this.readPicture(element);
    if (name === 'td' || name === 'th') this.out.separate(' | ');
    if (name === 'hr' && attribs.id === 'answer') this.aboveRule ??= this.out.take();
    if (name === 'audio' || name === 'video') {
      this.out.write(` [${name}] `);
      return [];
    }
    if (name === 'a' && hasClass(element, 'hint')) return this.enclose(element, '[hint: ', ']');
    if (name === 'rt') return this.enclose(element, '(', ')');
    if (name === 'sup' || name === 'sub') return this.enterScript(element);
    if (name === 'li') return this.enterItem(element);
    return BLOCKS.has(name) ? this.enterBlock(element) : element.children;
  }

  private enclose(element: Element, open: string, close: string): Step[] {
    if (element.children.length === 0) return [];
    this.out.write(open);
    return [...element.children, () => this.out.write(close)];
  }

  /** Flattened, 10<sup>3</sup> would read as 103. */
  private enterScript(element: Element): Step[] {
    const sign = SCRIPT_SIGNS[element.name] ?? '';
    const [only, ...others] = element.children;
    const isShort = only && isText(only) && others.length === 0 && /^(\d+|.)$/u.test(only.data);
    return isShort ? this.enclose(element, sign, '') : this.enclose(element, `${sign}(`, ')');
  }

  private enterItem(item: Element): Step[] {
    const list = item.parent;
    if (list && isTag(list) && list.name === 'ol') {
      const number = this.listNumbers.get(list) ?? (Number(list.attribs.start) || 1);
      this.listNumbers.set(list, number + 1);
      this.out.startItem(`${number}. `);
    } else {
      this.out.startItem('- ');
    }
    return [...item.children, () => this.out.endItem()];
  }

  private enterBlock({ name, attribs, children }: Element): Step[] {
    const isFolded = name === 'details' && !('open' in attribs) && !this.options.unfold;
    const shown = isFolded ? children.filter((child) => isTag(child) && child.name === 'summary') : children;
    const leave = (): void => {
      if (name === 'pre') this.preDepth--;
      this.out.endBlock();
    };
    if (name === 'pre') this.preDepth++;
    this.out.endBlock();
    return [...shown, leave];
  }

  private readPicture(image: Element): void {
    const { src, alt } = image.attribs;
    // Anki turns [latex] into a picture, and keeps the source as its alt text.
    if (alt && hasClass(image, 'latex')) return this.out.write(`\\(${alt.replace(/^\$|\$$/g, '')}\\)`);
    if (!src) return;
    this.pictures.push(src);
    const isNamed = this.options.nameFiles && !src.startsWith('data:');
    this.out.write(isNamed ? ` [image: ${src}] ` : ' [image] ');
  }
}
