// Emscripten's output assigns to `import.meta.url`, which swc cannot turn into CommonJS for jest.
import { pathToFileURL } from 'node:url';
import { transformSync } from 'esbuild';

export default {
  process: (source, path) =>
    transformSync(source, {
      format: 'cjs',
      define: { 'import.meta.url': JSON.stringify(pathToFileURL(path)) },
      logLevel: 'error',
    }),
};
