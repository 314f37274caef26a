import { readFile, stat } from 'node:fs/promises';
import { decodeHTML } from 'entities';
import { damaged } from '../archive';
import { decode } from '../lists/encoding';
import { MAX_MARKUP_BYTES } from './limits';
import { tooMuchText } from './refusals';
import { paginated } from './text-pages';
import type { DocumentFile, OpenDocument } from './types';

/** A cue's times, after its number if it has one. The start is captured, to the second. */
const TIMES = /^(?:\d+[ \t]*\n)?[ \t]*((?:\d+:)?\d+:\d+)[,.]\d+[ \t]*-->.*$/m;
/** In WebVTT an empty line ends a cue. What follows is a comment, a style or the next cue's name. */
const AFTER_CUE = /\n\n[^]*/;
const SPEAKER = /<v[.\w]* ([^<>]+)>/g;
const STYLING = /<\/?(?:[biucv]|font|lang|ruby|rt|\d[\d:.]+)(?:[ .][^<>]*)?>|\{\\[^{}]*\}/gi;

/** SubRip or WebVTT, as what is said, with the time once a minute. */
export async function openSubtitles(file: DocumentFile): Promise<OpenDocument> {
  if ((await stat(file.path)).size > MAX_MARKUP_BYTES) throw tooMuchText(file);
  const { text } = decode(await readFile(file.path), file.shown, file.encoding);
  const [head = '', ...cues] = text.replace(/\r\n?/g, '\n').split(TIMES);
  if (cues.length === 0) throw damaged(file.shown, 'it holds no subtitles');

  const lines: string[] = [];
  const last = { minute: '', line: '' };
  for (let at = 0; at < cues.length; at += 2) {
    const [time = '', cue = ''] = [cues[at], cues[at + 1]];
    for (const line of linesOf(head.includes('WEBVTT') ? cue.replace(AFTER_CUE, '') : cue)) {
      // Automatic captions scroll, so each cue repeats the line before.
      if (line === last.line) continue;
      const minute = time.replace(/:\d+$/, '');
      lines.push(minute === last.minute ? line : `[${time}] ${line}`);
      Object.assign(last, { minute, line });
    }
  }
  return paginated([lines.join('\n')]);
}

function linesOf(cue: string): string[] {
  const text = decodeHTML(cue.replace(SPEAKER, '$1: ').replace(STYLING, ''));
  return text.split('\n').flatMap((line) => line.trim() || []);
}
