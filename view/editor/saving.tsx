import type { VNode } from 'preact';
import type { Source } from '../../src/features/views/protocol';
import { type Job, TOOLS_FOR } from '../../src/features/views/editor/rules';
import { may } from '../app/collections';
import { mention } from '../app/words';
import type { Problem } from '../app/work';
import { Failure } from '../parts/forms';
import { parsed } from './rich-text';
import { replaceGaps } from '../../src/content/cloze';

// What adding and editing share.

export const mayDo = (source: Source, job: Job): boolean => TOOLS_FOR[job].some((tool) => may(source, tool));

export function textOf(html: string): string {
  const shown = replaceGaps(html, ({ text }) => (text.startsWith('image-occlusion:') ? '' : text));
  return parsed(shown.replace(/\[sound:.*?\]|<br>|<div>/g, ' ')).textContent.trim();
}

/** A note, by the first of its fields that has words. */
export function nameOf(fields: Record<string, string>): string {
  const text = Object.values(fields).map(textOf).find(Boolean);
  return text ? mention(text) : 'the note';
}

export function NotSaved({ problem }: { problem?: Problem }): VNode {
  return <Failure problem={problem && { message: `${problem.message} What you typed is still here.` }} />;
}
