import { sumBy } from 'es-toolkit';
import type { Replaced, ReplaceJob } from '../../content/replace';
import { limitsOf, parse } from './parse';
import { inThread } from './threads';

/** Finds and replaces in fields, where neither a pattern nor a field can hold up the server. */
export function replaceInFields(job: ReplaceJob, cancelled: AbortSignal): Promise<Replaced[]> {
  const size = sumBy(job.texts, ({ length }) => length);
  const subject = {
    what: 'A field, searched for find,',
    advice: 'Nothing changed. Simplify find, or narrow the query.',
    size,
  };
  if (!job.request.regex) return parse('replace', job, subject);
  return inThread('pattern', job, { ...limitsOf(subject), cancelled });
}
