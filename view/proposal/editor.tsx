import type { VNode } from 'preact';
import { useMemo } from 'preact/hooks';
import type { Choice } from '../../src/features/views/proposal/protocol';
import { Button } from '../parts/buttons';
import type { Approval } from './approval';

const LINE_BREAK = /<br\s*\/?>/gi;
const ESCAPES = { '&': '&amp;', '<': '&lt;', '>': '&gt;' };
/** A tag or an entity, other than those that plain text needs. */
const MARKUP = /<(?!br\s*\/?>)[a-z/!]|&(?!amp;|lt;|gt;)#?\w+;/i;

interface Props {
  view: Approval;
  shown: NonNullable<Approval['shown']>;
  choice: Choice;
}

/** A field without markup is edited as text, so that a typed "<" stays one. The others show their source. */
export function Editor({ view, shown, choice }: Props): VNode {
  const edits = useMemo((): Record<string, string> => ({}), []);
  return (
    <>
      <div class="panel editor">
        {shown.fields.map(({ name, value }) => {
          const kind = shown.isMarkdown ? 'Markdown' : MARKUP.test(value) ? 'HTML' : undefined;
          return (
            <div key={name} data-field={name}>
              <label>
                {name} {kind && <small class="quiet">{kind}</small>}
                <textarea
                  dir="auto"
                  defaultValue={kind ? value : textOf(value)}
                  onInput={({ currentTarget }) =>
                    (edits[name] = kind ? currentTarget.value : htmlOf(currentTarget.value))
                  }
                />
              </label>
              {choice.pictures
                .filter(({ field }) => field === name)
                .map(({ filename, data }) => (
                  <Button
                    key={filename}
                    class="pasted"
                    onPress={() => view.removePicture(shown.index, filename)}
                  >
                    {data && <img src={data} alt="" />} Remove picture
                  </Button>
                ))}
            </div>
          );
        })}
        <p class="quiet">Drop or paste a picture into any field.</p>
      </div>
      <div class="answers">
        <Button onPress={() => view.setEditing(false)}>Cancel</Button>
        <Button class="primary" onPress={() => view.save(shown.index, edits)}>
          Save
        </Button>
      </div>
    </>
  );
}

function textOf(html: string): string {
  const lines = html.replace(/\n/g, ' ').replace(LINE_BREAK, '\n');
  return Object.entries(ESCAPES).reduceRight(
    (text, [letter, entity]) => text.replaceAll(entity, letter),
    lines,
  );
}

function htmlOf(text: string): string {
  const escaped = Object.entries(ESCAPES).reduce(
    (html, [letter, entity]) => html.replaceAll(letter, entity),
    text,
  );
  return escaped.replaceAll('\n', '<br>');
}
