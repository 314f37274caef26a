import { escaped } from './markup';
import { insertable } from './rich-text';

export type Style = 'bold' | 'italic' | 'underline';
const STYLE_TAGS: Record<Style, string> = { bold: 'b', italic: 'i', underline: 'u' };

/**
 * Where the user last typed, in a box of formatted text or of source. It edits with `execCommand`, which is
 * deprecated but has no successor: the browser's Undo knows of no other edit.
 */
export class Caret {
  private box?: HTMLElement;
  private range?: Range;

  /** Call it when a box gains or loses the focus, which a button takes from it. */
  note(box: HTMLElement): void {
    const selection = getSelection();
    const range = selection?.rangeCount ? selection.getRangeAt(0) : undefined;
    if (range && box.contains(range.commonAncestorContainer)) this.range = range.cloneRange();
    else if (box !== this.box) this.range = undefined;
    this.box = box;
  }

  get field(): string | undefined {
    return this.box?.isConnected ? this.box.dataset.field : undefined;
  }

  style(style: Style): void {
    const tag = STYLE_TAGS[style];
    if (this.resume() instanceof HTMLTextAreaElement) this.wrap(`<${tag}>`, `</${tag}>`);
    else document.execCommand(style);
  }

  /** Puts text around the selection, and the caret after it. With nothing selected, the caret goes between. */
  wrap(before: string, after: string): void {
    const box = this.resume();
    if (box instanceof HTMLTextAreaElement) wrapSource(box, before, after);
    else if (box) wrapFormatted(box, before, after);
  }

  insertHtml(html: string): void {
    if (this.resume() instanceof HTMLTextAreaElement) type(html);
    else document.execCommand('insertHTML', false, insertable(html));
  }

  insertText(text: string): void {
    if (/[\r\n]/.test(text)) this.insertHtml(escaped(text).replace(/\r\n?|\n/g, '<br>'));
    else if (this.resume()) type(text);
  }

  private resume(): HTMLElement | undefined {
    const { box, range } = this;
    if (!box?.isConnected) return undefined;
    if (document.activeElement === box) return box;
    box.focus();
    if (range && box.isContentEditable) select(range.startContainer, range.startOffset, range);
    return box;
  }
}

const type = (text: string): boolean => document.execCommand('insertText', false, text);

function select(node: Node, offset: number, upTo?: Range): void {
  getSelection()?.setBaseAndExtent(node, offset, upTo?.endContainer ?? node, upTo?.endOffset ?? offset);
}

function wrapSource(box: HTMLTextAreaElement, before: string, after: string): void {
  const { selectionStart: start, selectionEnd: end } = box;
  type(before + box.value.slice(start, end) + after);
  if (start === end) box.setSelectionRange(start + before.length, start + before.length);
}

/** The two ends are typed apart, so that the formatting and the pictures between them stay. */
function wrapFormatted(box: HTMLElement, before: string, after: string): void {
  const range = getSelection()?.getRangeAt(0);
  if (!range) return;
  const { startContainer, startOffset, endContainer, endOffset, collapsed } = range;
  const upToEnd = new Range();
  upToEnd.setStart(box, 0);
  upToEnd.setEnd(endContainer, endOffset);
  const end = upToEnd.toString().length + before.length;
  if (collapsed) {
    type(before + after);
    return selectAt(box, end);
  }
  select(endContainer, endOffset);
  type(after);
  select(startContainer, startOffset);
  type(before);
  selectAt(box, end + after.length);
}

/** Puts the caret after so many characters. */
function selectAt(box: HTMLElement, characters: number): void {
  const texts = document.createTreeWalker(box, NodeFilter.SHOW_TEXT);
  for (let left = characters; texts.nextNode(); left -= (texts.currentNode as Text).length) {
    if (left <= (texts.currentNode as Text).length) return select(texts.currentNode, left);
  }
}
