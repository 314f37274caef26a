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

/**
 * Importing node:process as a module reads each of its properties. On Windows, reading `title` ends Node 22
 * where the console has none.
 */
export const globalProcess = {
  name: 'global-process',
  setup(bundler) {
    bundler.onResolve({ filter: /^(node:)?process$/ }, ({ kind }) =>
      kind === 'import-statement' ? { path: 'process', namespace: 'global' } : undefined,
    );
    bundler.onLoad({ filter: /^process$/, namespace: 'global' }, () => ({
      contents: 'export default process;',
    }));
  },
};
