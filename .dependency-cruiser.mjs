// The rules of docs/architecture.md. `npm run lint` holds them.

// Top to bottom.
const LAYERS = [
  ...['launcher', 'commands', 'relay', 'transports', 'mcp', 'features', 'toolkit', 'journal'],
  ...['collection', 'formats', 'browser', 'content', 'database', 'net', 'config'],
];

const rule = (name, from, to) => ({ name, severity: 'error', from, to });

export default {
  forbidden: [
    ...LAYERS.map((layer, i) =>
      rule(
        'imports-point-down',
        { path: `^src/${layer}/` },
        { path: `^src/(${['cli', 'main-\\w+', ...LAYERS.slice(0, i)].join('|')})[/.]` },
      ),
    ),
    rule('no-cycles', {}, { circular: true, viaOnly: { dependencyTypesNot: ['type-only'] } }),
    {
      ...rule(
        'no-cycles-among-features',
        { path: '^src/features/' },
        { path: '^src/features/', circular: true },
      ),
      scope: 'folder',
    },
    rule(
      'features-by-their-index',
      { path: '^src/features/([^/]+)/' },
      { path: '^src/features/', pathNot: ['^src/features/$1/', '^src/features/[^/]+/index\\.ts$'] },
    ),
    rule(
      'features-by-their-index',
      { pathNot: '^src/features/' },
      { path: '^src/features/', pathNot: '^src/features/[^/]+/index\\.ts$' },
    ),
    rule(
      'features-know-no-link',
      { path: '^src/(features|toolkit|journal)/' },
      { path: '^src/collection/', pathNot: '^src/collection/((anki|store)/)?index\\.ts$' },
    ),
    rule(
      'features-know-no-anki',
      { path: '^src/(features|toolkit|journal)/', pathNot: '^src/features/(gui|sync|status)/' },
      { path: '^src/collection/anki/' },
    ),
    // The app asks whether the store has cards, without creating it.
    rule(
      'features-know-no-store',
      {
        path: '^src/(features|toolkit|journal)/',
        pathNot: '^src/features/(srs|move|status)/|^src/features/views/sources',
      },
      { path: '^src/collection/store/' },
    ),
    rule(
      'the-relay-knows-no-anki',
      { path: '^src/relay/' },
      { path: '^src/(mcp|features|toolkit|journal|collection|formats|browser|content)/' },
    ),
  ],
  options: { includeOnly: '^src/', tsPreCompilationDeps: true },
};
