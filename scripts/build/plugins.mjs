import { readFileSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { brotliCompressSync, constants } from 'node:zlib';
import { transformFile } from '@swc/core';

/** swc compiles our sources, because esbuild emits no decorator metadata. */
export const swc = {
  name: 'swc',
  setup(bundler) {
    bundler.onLoad({ filter: /\.ts$/ }, async ({ path }) => {
      const { code } = await transformFile(path, { sourceMaps: 'inline' });
      return { contents: code, loader: 'js' };
    });
  },
};

/** We import zod and the MCP SDK, and mcp-nest requires them. Each would otherwise be bundled twice. */
export const moduleBuilds = {
  name: 'module-builds',
  setup(bundler) {
    bundler.onResolve({ filter: /^(zod|@modelcontextprotocol)(\/|$)/ }, ({ path, kind, resolveDir }) =>
      kind === 'require-call' ? bundler.resolve(path, { kind: 'import-statement', resolveDir }) : undefined,
    );
  },
};

/** zod's translated messages are nearly half of its size, and we choose none of them. */
export const englishZod = {
  name: 'english-zod',
  setup(bundler) {
    bundler.onLoad({ filter: /zod[\\/]v4[\\/]locales[\\/]index\.js$/ }, () => ({
      contents: "export { default as en } from './en.js';",
    }));
  },
};

/** We bring our own transports. mcp-nest's HTTP one would load Node's HTTP/2, TLS and fetch at every start. */
export const withoutStockHttp = {
  name: 'without-stock-http',
  setup(bundler) {
    bundler.onLoad({ filter: /mcp-nest[\\/].*streamable-http\.transport\.js$/ }, () => ({ contents: '' }));
  },
};

/** Only a relay with RELAY_REDIS_URL loads ioredis. Nest's mention of it would bundle it into every start. */
export const withoutNestRedis = {
  name: 'without-nest-redis',
  setup(bundler) {
    bundler.onResolve({ filter: /^ioredis$/ }, ({ importer }) =>
      importer.includes('@nestjs') ? { external: true } : undefined,
    );
  },
};

/** jschardet's tables would be a quarter of the extension. We blank those that the importer never asks for. */
export const fewerEncodings = {
  name: 'fewer-encodings',
  setup(bundler) {
    bundler.onLoad({ filter: /jschardet[\\/].*[\\/]models\.bin\.js$/ }, async ({ path }) => {
      const wanted = JSON.parse(readFileSync('src/formats/reading/encodings.json', 'utf8'));
      const { readBytes } = await import(pathToFileURL(path).href);
      const { parseModelsBin } = await import(new URL('_format.js', pathToFileURL(path)).href);
      const bytes = readBytes();
      for (const [name, table] of parseModelsBin(bytes).models) {
        const [, encoding] = name.split('/');
        // UTF-8 is known by its form. Its tables only tell languages apart.
        if (encoding === 'utf-8' || !(encoding in wanted)) table.fill(0);
      }
      const packed = brotliCompressSync(bytes, { params: { [constants.BROTLI_PARAM_QUALITY]: 9 } });
      return {
        contents: `import { brotliDecompressSync } from 'node:zlib';
          export const readBytes = () => brotliDecompressSync(Buffer.from('${packed.toString('base64')}', 'base64'));`,
      };
    });
  },
};
