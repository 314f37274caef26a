import { upperFirst } from 'es-toolkit';
import type { VNode } from 'preact';
import type { Outline } from '../../src/formats/lists/outline';
import { Select } from '../parts/forms';
import { mayTake, placeOf, withUse } from './column-uses';
import { choose } from './job';

interface Props {
  outline: Outline;
  /** A choice that the outline does not show yet. */
  pending?: Record<string, string[]>;
}

/** Each column of a table, with what is in it and where it goes. */
export function Columns({ outline: { columns = [], uses: known = [] }, pending }: Props): VNode | null {
  if (columns.length < 2) return null;
  const uses = known.map((use) => ({ ...use, columns: pending?.[use.name]?.map(Number) ?? use.columns }));
  return (
    <fieldset class="columns">
      <legend>Where each column goes</legend>
      {columns.map(({ number, name = `Column ${number}`, sample }) => (
        <div key={number}>
          <Select
            label={name}
            value={placeOf(uses, number)?.name ?? ''}
            options={[...uses, undefined]
              .filter((use) => mayTake(uses, number, use))
              .map((use) =>
                use ? [use.name, use.isField ? use.name : upperFirst(use.name)] : ['', 'Left out'],
              )}
            onChange={(use) => choose({ columns: withUse(uses, number, use) })}
          />
          <small dir="auto">{sample}</small>
        </div>
      ))}
    </fieldset>
  );
}
