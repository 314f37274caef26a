// Bundles the server into dist/. swc compiles our sources, because esbuild emits no decorator metadata.
import { readdirSync, rmSync } from 'node:fs';
import { transformFile } from '@swc/core';
import { build } from 'esbuild';

const swc = {
  name: 'swc',
  setup(bundler) {
    bundler.onLoad({ filter: /\.ts$/ }, async ({ path }) => {
      const { code } = await transformFile(path, { sourceMaps: 'inline' });
      return { contents: code, loader: 'js' };
    });
  },
};

rmSync('dist', { recursive: true, force: true });
await build({
  entryPoints: readdirSync('src')
    .filter((name) => /^(cli|main-\w+)\.ts$/.test(name))
    .map((name) => `src/${name}`),
  outdir: 'dist',
  bundle: true,
  packages: 'external',
  platform: 'node',
  target: 'node20.19',
  keepNames: true,
  sourcemap: true,
  banner: { js: '#!/usr/bin/env node' },
  plugins: [swc],
});
