import type { CallToolResult, ContentBlock } from '@modelcontextprotocol/server';
import type { Host } from '../config/hosts';
import { count, sentences } from '../wording';

interface Extras {
  /** Blocks after the JSON, such as pictures. */
  content?: ContentBlock[];
  /** What the first block holds as JSON, where that is not the data itself. */
  text?: unknown;
  /** For a view, and never shown to the model. */
  meta?: Record<string, unknown>;
}

/** A result with more than data. Most tools return the data alone. */
export class Reply<T> {
  constructor(
    readonly data: T,
    readonly extras: Extras = {},
  ) {}
}

/**
 * Hosts show the model either the text or the structured form, so each is complete.
 * `news` is not about the call itself, such as a failed background sync.
 */
export function resultFor(host: Host, { data, extras }: Reply<object>, news?: string): CallToolResult {
  const all = extras.content ?? [];
  const blocks = host.lacksPictures ? all.filter(({ type }) => type !== 'image') : all;
  const unseen = all.length - blocks.length;
  const notice = sentences(
    news,
    unseen > 0 &&
      `This host cannot show you pictures, so ${count(unseen, 'picture')} had to be left out. Tell the user. In a quiz, text_only passes over such cards.`,
  );
  return {
    content: [
      textBlock(JSON.stringify(extras.text ?? data)),
      ...blocks,
      ...(notice ? [textBlock(notice)] : []),
    ],
    structuredContent: host.takesOnlyText ? undefined : { ...data, ...(notice && { notice }) },
    _meta: extras.meta,
  };
}

/** The bytes of the larger form, apart from pictures. A host that gets only text shows its blocks as JSON. */
export function bytesOf({ content, structuredContent }: CallToolResult): number {
  const texts = content.filter((block) => block.type === 'text');
  const forms = structuredContent
    ? [JSON.stringify(structuredContent), texts.map(({ text }) => text).join('\n')]
    : [JSON.stringify({ content: texts })];
  return Math.max(...forms.map((form) => Buffer.byteLength(form)));
}

export function errorResult(text: string): CallToolResult {
  return { isError: true, content: [textBlock(text)] };
}

const textBlock = (text: string): ContentBlock => ({ type: 'text', text });
