// The build of sql.js that carries its WebAssembly inside, so that it survives bundling.
declare module 'sql.js/dist/sql-wasm-inline.js' {
  export { default } from 'sql.js';
}
