import { createHash } from 'node:crypto';
import { decodeHTML, escapeUTF8 } from 'entities';
import { TEX_SOURCE } from './latex';

// Anki shows a formula in [latex] or [$] as a picture, which a shared deck brings along.

/** The names that the pictures of a field's formulas may have. */
export function formulaPictures(html: string): string[] {
  return [...html.matchAll(TEX_SOURCE)].flatMap(([, ...parts]) => {
    const { stem } = formulaOf(parts);
    return [`${stem}.png`, `${stem}.svg`];
  });
}

/** A side as Anki renders it. Where a picture is missing, readers go by its `alt`. */
export function withFormulaPictures(html: string, extension: 'png' | 'svg'): string {
  return html.replace(TEX_SOURCE, (_, ...parts: (string | undefined)[]) => {
    const { source, stem } = formulaOf(parts);
    return `<img class=latex alt="${escapeUTF8(source)}" src="${stem}.${extension}">`;
  });
}

/** Anki names the picture by the hash of the text that it hands to LaTeX. */
function formulaOf([text, inline, display]: (string | undefined)[]): { source: string; stem: string } {
  const html =
    text ?? (inline === undefined ? `\\begin{displaymath}${display}\\end{displaymath}` : `$${inline}$`);
  const plain = decodeHTML(html.replace(/<br( \/)?>|<div>/gi, '\n').replace(/<!--[^]*?-->|<[^>]*>/g, ''));
  const source = html.includes('&') ? plain.replaceAll('\u00a0', ' ') : plain;
  return { source, stem: `latex-${createHash('sha1').update(source).digest('hex')}` };
}
