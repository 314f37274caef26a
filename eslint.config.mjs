import js from '@eslint/js';
import { defineConfig, globalIgnores } from 'eslint/config';
import globals from 'globals';
import ts from 'typescript-eslint';

// Top to bottom. A layer imports only from those below it.
const layers = [
  'launcher',
  'commands',
  'relay',
  'transports',
  'mcp',
  'features',
  'toolkit',
  'anki',
  'content',
  'database',
  'net',
  'config',
];

const forbid = (files, ...patterns) => ({
  files,
  rules: { 'no-restricted-imports': ['error', { patterns }] },
});

const upwardFrom = (layer) => ({
  regex: `^(\\.\\./)+(${['cli', 'main-\\w+', ...layers.slice(0, layers.indexOf(layer))].join('|')})(/|$)`,
  message: 'Imports point down the layers in docs/architecture.md.',
});

const otherFeaturesTools = {
  regex: '^(\\.\\./)+[\\w-]+/.*\\.tool$',
  message: 'Use the services that the feature exports.',
};
const oneLink = {
  regex: '/anki/links/',
  message: 'Features use AnkiClient, never one of its links.',
};
const anki = {
  regex: '^(\\.\\./)+(mcp|features|toolkit|anki|content)/',
  message: 'The relay knows nothing of Anki.',
};
const alsoForbidden = { features: [otherFeaturesTools, oneLink], relay: [anki] };

export default defineConfig(
  globalIgnores(['dist', 'coverage', '.venv*']),
  js.configs.recommended,
  ts.configs.recommended,
  { languageOptions: { globals: globals.node } },
  {
    files: ['src/**/*.ts', 'view/**/*.{ts,tsx}'],
    extends: [ts.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
      eqeqeq: 'error',
    },
  },
  layers.map((layer) => forbid([`src/${layer}/**`], upwardFrom(layer), ...(alsoForbidden[layer] ?? []))),
  { files: ['test/**', 'bench/**'], rules: { '@typescript-eslint/no-explicit-any': 'off' } },
);
