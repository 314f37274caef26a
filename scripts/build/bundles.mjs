// Bundles the server with its libraries. Whatever is behind an `await import()` gets a file of its own.
import { mkdirSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { build, transform } from 'esbuild';
import {
  englishZod,
  globalProcess,
  moduleBuilds,
  swc,
  withoutNestRedis,
  withoutStockHttp,
} from './plugins.mjs';

const TARGET = 'node20.19';

// Libraries ask for these only when a feature that we do not use is turned on, or do without them.
const NEVER_LOADED = [
  '@grpc/*',
  '@nestjs/platform-express',
  '@nestjs/websockets',
  'amqp-connection-manager',
  'amqplib',
  'bufferutil',
  'class-transformer',
  'class-validator',
  'kafkajs',
  'mqtt',
  'nats',
  'pg-native',
  'supports-color',
  'utf-8-validate',
];

export async function bundleServer(entryPoints, outdir) {
  const { outputFiles, metafile } = await build({
    entryPoints,
    outdir,
    entryNames: '[name]-[hash]',
    bundle: true,
    splitting: true,
    format: 'esm',
    platform: 'node',
    target: TARGET,
    external: NEVER_LOADED,
    alias: {
      // Its main file hides its imports from bundlers.
      'jsonc-parser': 'jsonc-parser/lib/esm/main.js',
      // Its other build awaits at the top level, which a script cannot.
      rregex: './node_modules/rregex/lib/commonjs.cjs',
      // Its WebAssembly zips a quarter smaller as a file of its own.
      'sql.js/dist/sql-wasm-inline.js': 'sql.js/dist/sql-wasm.js',
    },
    minify: true,
    // Nest and oidc-provider go by class names, and stack traces stay readable.
    keepNames: true,
    lineLimit: 200,
    legalComments: 'none',
    sourcemap: 'inline',
    sourcesContent: false,
    metafile: true,
    write: false,
    plugins: [swc, moduleBuilds, englishZod, globalProcess, withoutStockHttp, withoutNestRedis],
  });

  mkdirSync(outdir, { recursive: true });
  await Promise.all(
    outputFiles.map(({ path, text }) => {
      const name = basename(path);
      const { entryPoint } = metafile.outputs[`${outdir}/${name}`];
      return writeAsCommonJs(join(outdir, name), text, metafile.inputs[entryPoint]?.format === 'cjs');
    }),
  );

  const outputs = Object.entries(metafile.outputs);
  return {
    inputs: outputs.flatMap(([, output]) => Object.keys(output.inputs)),
    bundleOf: (entryPoint) => outputs.find(([, output]) => output.entryPoint === entryPoint)[0],
  };
}

/** esbuild splits only ES modules, while Node 20 can keep compiled code only for scripts. */
async function writeAsCommonJs(file, source, wrapsCommonJs) {
  const fileUrl = 'const __fileUrl = require("node:url").pathToFileURL(__filename).href;';
  const { code, map } = await transform(source, {
    sourcefile: basename(file),
    format: 'cjs',
    target: TARGET,
    supported: { 'dynamic-import': false },
    define: { 'import.meta.url': '__fileUrl' },
    banner: `"use strict";${source.includes('import.meta.url') ? fileUrl : ''}`,
    // Splitting puts all of a CommonJS library under `default`, where `await import()` misses its names.
    footer: wrapsCommonJs ? 'module.exports = module.exports.default;' : '',
    minifyWhitespace: true,
    lineLimit: 200,
    sourcemap: 'external',
    sourcesContent: false,
  });
  writeFileSync(file, `${code}//# sourceMappingURL=${basename(file)}.map\n`);
  writeFileSync(`${file}.map`, map);
}
