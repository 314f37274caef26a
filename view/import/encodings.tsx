import type { VNode } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import type { Outline } from '../../src/formats/lists/outline';
import { choose } from './job';
import { Option } from './option';

/** For a file in an old encoding. Nobody need know its name: the right line is the one that can be read. */
export function Encodings({
  encodings = [],
  chosen,
}: Pick<Outline, 'encodings'> & { chosen?: string }): VNode | null {
  // The list gets shorter once one is chosen.
  const list = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    list.current?.querySelector('label:has(:checked)')?.scrollIntoView({ block: 'nearest' });
  }, [chosen]);
  if (encodings.length === 0) return null;
  return (
    <fieldset class={chosen ? 'options short' : 'options'}>
      <legend>This file does not say what language it is in. Which line reads right?</legend>
      <div ref={list}>
        {encodings.map(({ encoding, language, line }) => (
          <Option
            key={encoding}
            group="encoding"
            title={line}
            checked={encoding === chosen}
            onChoose={() => choose({ encoding })}
          >
            {language}
          </Option>
        ))}
      </div>
    </fieldset>
  );
}
