import fc from 'fast-check';
import { z } from 'zod';
import { checkArguments } from '../../src/toolkit/arguments';
import { plainJsonSchema } from '../../src/toolkit/json-schema';
import { propertyRuns } from '../support/property';

const schema = z.object({
  limit: z.int().max(50).default(10),
  flag: z.boolean().optional(),
  rating: z.string().optional(),
  cards: z.array(z.int()).optional(),
  notes: z.array(z.object({ fields: z.record(z.string(), z.string()) })).optional(),
});
const check = (given): any => checkArguments(given, schema, plainJsonSchema(schema, 'input'));

it.each([
  [
    { limit: '5', flag: 'False' },
    { limit: 5, flag: false },
  ],
  [{ limit: null, flag: 'null' }, { limit: 10 }],
  [{ rating: 3 }, { limit: 10, rating: '3' }],
  [{ wait_for_previous: true }, { limit: 10 }],
  [{ cards: '["1", 2]' }, { limit: 10, cards: [1, 2] }],
  [{ cards: 7 }, { limit: 10, cards: [7] }],
  [
    { notes: '[{"fields": {"Front": "[1]", "Back": 4}}]' },
    { limit: 10, notes: [{ fields: { Front: '[1]', Back: '4' } }] },
  ],
])('repairs %j', (given, value) => expect(check(given)).toEqual({ value }));

it.each([
  [{ limt: 5 }, 'unknown argument "limt" (valid names: limit, flag, rating, cards, notes)'],
  [{ notes: [{ field: {} }] }, 'unknown argument "notes.0.field" (valid names: fields)'],
  [{ notes: [{}] }, 'notes.0.fields is required'],
  [{ limit: 80 }, 'limit is 80: Too big'],
  [{ flag: 'yes please' }, 'flag is "yes please"'],
  [{ constructor: 1 }, 'unknown argument "constructor"'],
])('refuses %j', (given, message) => expect(check(given).issues[0].message).toContain(message));

it('reads arguments the same whether or not they were stringified', () => {
  const text = fc.oneof(fc.string({ unit: 'binary' }), fc.json());
  const fields = fc.dictionary(
    fc.string().filter((name) => name !== '__proto__'),
    text,
    { noNullPrototype: true },
  );
  const valid = fc.record({
    limit: fc.integer({ max: 50 }),
    flag: fc.boolean(),
    rating: text,
    cards: fc.array(fc.integer()),
    notes: fc.array(fc.record({ fields })),
  });
  fc.assert(
    fc.property(valid, fc.subarray(['limit', 'flag', 'cards', 'notes']), (value, sloppy) => {
      const given = {
        ...value,
        ...Object.fromEntries(sloppy.map((name) => [name, JSON.stringify(value[name])])),
      };
      expect(check(given)).toEqual({ value });
    }),
    propertyRuns(200),
  );
});

it('answers any JSON with a valid value or a short list of problems', () => {
  fc.assert(
    fc.property(
      fc.dictionary(fc.constantFrom('limit', 'flag', 'rating', 'cards', 'notes', 'x'), fc.jsonValue()),
      (given) => {
        const { value, issues } = check(given);
        if (issues) expect(JSON.stringify(issues).length).toBeLessThan(3000);
        else expect(schema.safeParse(value).success).toBe(true);
      },
    ),
    propertyRuns(200),
  );
});
