import type { NoteType } from '../../collection';
import { clozeFieldsIn } from '../../content/template';
import { InputError } from '../../errors';
import { quote, quoteAll } from '../../toolkit';

// What Anki demands of templates. It looks only when it saves them, which a dry run never does.

type Design = Pick<NoteType, 'fields' | 'isCloze' | 'templates'>;
type Template = Design['templates'][number];

const BUILT_IN = ['FrontSide', 'Tags', 'Type', 'Deck', 'Subdeck', 'Card', 'CardFlag', 'CardID'];
const TAG = /\{\{+([^{}]*)\}\}/g;
/** A template that starts so writes its tags in Anki's older form, which only Anki checks. */
const OTHER_DELIMITERS = '{{=<% %>=}}';

interface Tag {
  /** `#` or `^` opens a condition, and `/` closes it. A tag with no mark shows its field. */
  mark?: string;
  field: string;
}

export const withoutComments = (html: string): string => html.replace(/<!--.*?-->/gs, '');

export function checkTemplates({ fields, isCloze, templates }: Design): void {
  for (const [i, template] of templates.entries()) {
    if (template.front.trimStart().startsWith(OTHER_DELIMITERS)) continue;
    const twin = templates.slice(0, i).find(({ front }) => front === template.front);
    const fault =
      faultOf(template, fields) ??
      (twin && `would have the same front as ${quote(twin.name)}, which Anki does not allow`) ??
      (isCloze && i === 0 ? clozeFaultOf(template, fields) : undefined);
    if (fault) throw new InputError(`The template ${quote(template.name)} ${fault}. Nothing was changed.`);
  }
}

/** The type less a field. Anki drops the field's tags, and keeps what its conditions held. */
export function withoutField(type: NoteType, field: string): NoteType {
  const drop = (html: string): string =>
    html.replace(TAG, (whole, inside: string) => (parseTag(inside).field === field ? '' : whole));
  return {
    ...type,
    fields: type.fields.filter((name) => name !== field),
    templates: type.templates.map((each) => ({ ...each, front: drop(each.front), back: drop(each.back) })),
  };
}

/** After a field is removed, Anki gives the first field to a side that is left with none to show. */
export function withStandIns(type: NoteType): NoteType {
  const tag = `{{${type.isCloze ? 'cloze:' : ''}${type.fields[0]}}}`;
  const fill = (html: string): string => {
    const isShowing = type.isCloze ? hidesGaps(html) : tagsIn(html).some(({ mark }) => !mark);
    return isShowing ? html : html + tag;
  };
  const templates = type.templates.map(({ front, back, ...rest }) => ({
    ...rest,
    front: fill(front),
    back: type.isCloze ? fill(back) : back,
  }));
  return { ...type, templates };
}

function faultOf({ front, back }: Template, fields: string[]): string | undefined {
  const sides = [tagsIn(front), tagsIn(back)];
  const isKnown = ({ mark, field }: Tag): boolean =>
    field === '' || fields.includes(field) || BUILT_IN.includes(field) || (!!mark && /^c\d+$/.test(field));
  const unknown = new Set(sides.flat().flatMap((tag) => (isKnown(tag) ? [] : tag.field)));
  if (unknown.size > 0)
    return `uses ${quoteAll([...unknown])}, but the fields are ${quoteAll(fields)} (case matters)`;
  if (sides[0]?.length === 0) return `must show a field on its front, such as {{${fields[0]}}}`;
  return sides.map(conditionFaultOf).find(Boolean);
}

function conditionFaultOf(tags: Tag[]): string | undefined {
  const open: string[] = [];
  for (const { mark, field } of tags) {
    if (mark && mark !== '/') open.push(field);
    else if (mark && open.pop() !== field) return `has {{/${field}}} where no such condition is open`;
  }
  return open.length > 0 ? `lacks {{/${open.at(-1)}}} at the end of a condition` : undefined;
}

function clozeFaultOf({ front, back }: Template, fields: string[]): string | undefined {
  if (hidesGaps(front) && hidesGaps(back)) return undefined;
  return `is of a cloze type, so both of its sides need a tag such as {{cloze:${fields[0]}}}`;
}

const hidesGaps = (html: string): boolean => clozeFieldsIn(withoutComments(html)).length > 0;

function tagsIn(html: string): Tag[] {
  if (html.trimStart().startsWith(OTHER_DELIMITERS)) return [];
  return Array.from(withoutComments(html).matchAll(TAG), ([, inside = '']) => parseTag(inside));
}

function parseTag(inside: string): Tag {
  const mark = /^\s*([#/^])/.exec(inside)?.[1];
  const field = mark ? inside.replace(mark, '') : inside.slice(inside.lastIndexOf(':') + 1);
  return { mark, field: field.trim() };
}
