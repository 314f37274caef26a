import { type DeckRecord, folded } from '../../anki';
import { InputError } from '../../errors';
import { quote } from '../../toolkit';

export function refuseFilteredParent(name: string, all: DeckRecord[]): void {
  const parent = all.find(
    (each) => each.preset === null && folded(name).startsWith(`${folded(each.name)}::`),
  );
  if (parent) throw new InputError(`${quote(parent.name)} is a filtered deck, which cannot have subdecks.`);
}
