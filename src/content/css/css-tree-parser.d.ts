// The parser alone, without the 100 KB of grammar that the whole library loads.
declare module 'css-tree/parser' {
  import type { parse } from 'css-tree';

  const parser: typeof parse;
  export default parser;
}
