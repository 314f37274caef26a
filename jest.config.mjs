import { availableParallelism } from 'node:os';

// Published only as ES modules, which jest cannot require until they are compiled.
const esmOnly = [
  'file-type',
  'strtok3',
  'token-types',
  'uint8array-extras',
  '@tokenizer',
  '@borewit',
  'oidc-provider',
  'jose',
  'openid-client',
  'oauth4webapi',
  'pbf',
  '@jsquash',
  '@exodus',
  'stubborn-fs',
  'stubborn-utils',
];

const transform = {
  'webp_dec\\.js$': '<rootDir>/test/support/emscripten-transform.mjs',
  '^.+\\.(ts|m?js)$': '@swc/jest',
};

const project = (displayName, folders, ankiTarget = 'connect') => ({
  displayName,
  testMatch: folders.map((folder) => `<rootDir>/test/${folder}/**/*.test.ts`),
  transform,
  transformIgnorePatterns: [`/node_modules/(?!(${esmOnly.join('|')})/)`],
  testEnvironmentOptions: { customExportConditions: ['node', 'node-addons', 'module-sync'] },
  globals: { ANKI_TARGET: ankiTarget, ANKI_ADDON: process.env.TEST_ANKICONNECT },
});

// The tool tests that lean most on what AnkiConnect's rewrite changed.
const rewrite = {
  ...project('rewrite', []),
  testMatch: [
    '<rootDir>/test/tools/(undo-deletion|transfer-cards|rate-and-change-cards|tags|sync-first).test.ts',
  ],
  globals: { ANKI_TARGET: 'connect', ANKI_ADDON: 'nov' },
};

const everyday = [
  project('unit', ['unit']),
  project('connect', ['tools', 'workflows']),
  rewrite,
  project('engine', ['tools'], 'engine'),
  project('collection', ['collection'], 'engine'),
  project('store', ['store']),
  project('remote', ['remote']),
  project('e2e', ['e2e']),
  project('faults', ['faults'], process.env.TEST_FAULTS_ON ?? 'engine'),
];
const desktop = [
  project('desktop', ['tools', 'workflows', 'desktop'], 'desktop'),
  project('faults', ['faults'], 'desktop'),
];
const addon = [project('addon', ['tools', 'addon'], 'addon'), project('faults', ['faults'], 'addon')];
addon[0].testMatch.push(
  '<rootDir>/test/desktop/(gui|sync).test.ts',
  '<rootDir>/test/collection/tools.test.ts',
);

/** @type {import('jest').Config} */
export default {
  projects: process.env.TEST_ADDON ? addon : process.env.TEST_DESKTOP ? desktop : everyday,
  // Tests often wait for Anki or a browser. On two cores, jest would run them one at a time.
  maxWorkers: Math.max(3, availableParallelism() - 1),
  testTimeout: 120_000,
  globalSetup: '<rootDir>/test/support/folders.ts',
  transform,
  workerIdleMemoryLimit: '1500MB',
  collectCoverageFrom: ['src/**/*.ts'],
  coverageReporters: ['text-summary', 'lcov'],
  coverageThreshold: { global: { statements: 70, branches: 70, functions: 70, lines: 70 } },
};
