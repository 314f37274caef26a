import { Injectable } from '@nestjs/common';
import { Collection, findName, fromModel, type NoteType, onRefusal } from '../../collection';
import { InputError } from '../../errors';
import { quote, quoteAll, suggest } from '../../toolkit';
import { findStockName, standingFor, typesInRole } from './stock';

@Injectable()
export class NoteTypesService {
  constructor(private readonly collection: Collection) {}

  /** The named type. An English stock name also finds its translated or renamed counterpart. */
  async get(name: string): Promise<NoteType> {
    const { type, names } = await this.lookUp(name);
    if (type) return type;

    const stockName = findStockName(name);
    const [only, ...others] = stockName ? typesInRole(stockName, await this.load(names)) : [];
    if (!stockName || !only) throw unknownType(name, names);
    if (others.length === 0) return standingFor(stockName, only);
    const fitting = [only, ...others].map((candidate) => candidate.name);
    throw new InputError(
      `There is no note type ${quote(name)}, and several could be meant: ${quoteAll(fitting)}. Name one.`,
    );
  }

  /** The type of that very name, for edits that must not land on a guess. */
  async getExactly(name: string): Promise<NoteType> {
    const { type, names } = await this.lookUp(name);
    if (!type) throw unknownType(name, names);
    return type;
  }

  /** Types by their stored names. */
  async load(names: string[]): Promise<NoteType[]> {
    return (await this.collection.call('findModelsByName', { modelNames: names })).map(fromModel);
  }

  /** One request when the name is right. */
  private async lookUp(name: string): Promise<{ type?: NoteType; names: string[] }> {
    const [names, [type]] = await Promise.all([
      this.collection.call('modelNames'),
      this.load([name]).catch(onRefusal('notFound', (): NoteType[] => [])),
    ]);
    const stored = findName(name, names);
    if (stored === undefined) return { names };
    return { names, type: type?.name === stored ? type : (await this.load([stored]))[0] };
  }
}

function unknownType(name: string, names: string[]): InputError {
  return new InputError(`There is no note type ${quote(name)}. ${suggest(name, names)}`);
}
