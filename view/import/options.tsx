import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { Steering } from '../../src/formats/lists/types';
import { Button } from '../parts/buttons';
import { Select } from '../home/parts';

const TABLE = /\.(csv|tsv|txt|xlsx)$/i;
const WORKBOOK = /\.xlsx$/i;
const NUMBERED = Array.from({ length: 50 }, (_, at): [string, string] => [`${at + 1}`, `Column ${at + 1}`]);
const GUESS = 'Automatic';
const UNSET = { Front: '', Back: '', header: '', separator: '', sheet: '', encoding: '' };

interface Props {
  fileName: string;
  /** The header's cells, if the file has been read and has one. */
  header?: string[];
  /** After a refusal, which names one of these settings. */
  isOpen: boolean;
  disabled: boolean;
  onApply: (steering: Steering) => void;
}

/** Takes the place of the guesses about a table. */
export function ImportOptions({ fileName, header, isOpen, disabled, onApply }: Props): VNode | null {
  const [values, setValues] = useState(UNSET);
  if (!TABLE.test(fileName)) return null;

  const { Front, Back, separator, sheet, encoding } = values;
  const apply = (): void =>
    onApply({
      ...{ columns: { Front, Back }, separator, sheet, encoding },
      header: values.header ? values.header === 'true' : undefined,
    });
  const set = (key: keyof typeof UNSET, value: string): void => setValues({ ...values, [key]: value });

  const choose = (key: keyof typeof UNSET, label: string, options: [string, string][]): VNode => (
    <Select
      label={label}
      value={values[key]}
      options={[['', GUESS], ...options]}
      onChange={(value) => set(key, value)}
    />
  );
  const type = (key: keyof typeof UNSET, label: string, placeholder: string): VNode => (
    <label class="field">
      {label}
      <input
        value={values[key]}
        placeholder={placeholder}
        autocapitalize="off"
        onInput={({ currentTarget }) => set(key, currentTarget.value)}
      />
    </label>
  );
  const named = header?.filter(Boolean).map((name): [string, string] => [name, name]) ?? NUMBERED;
  // What is chosen stays in sight when the header has gone, or has come.
  const columns = (chosen: string): [string, string][] =>
    !chosen || named.some(([value]) => value === chosen) ? named : [[chosen, chosen], ...named];

  return (
    <details class="remarks" open={isOpen || undefined}>
      <summary>Choose the columns, or read it another way</summary>
      <div class="columns">
        {choose('Front', 'Front column', columns(Front))}
        {choose('Back', 'Back column', columns(Back))}
        {choose('header', 'First row', [
          ['true', 'Is a header'],
          ['false', 'Is a card'],
        ])}
        {WORKBOOK.test(fileName) ? (
          type('sheet', 'Sheet', 'Its name, or all')
        ) : (
          <>
            {type('separator', 'Separator', 'Such as ; or tab')}
            {type('encoding', 'Encoding', 'Such as shift_jis')}
          </>
        )}
        <Button disabled={disabled || !Front !== !Back} onPress={apply}>
          {!Front === !Back ? 'Read again' : 'Choose both sides'}
        </Button>
      </div>
    </details>
  );
}
