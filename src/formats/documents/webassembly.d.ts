// What pdfium.ts uses. TypeScript has these types only among those of the browser.
declare namespace WebAssembly {
  type Imports = Record<string, object>;
  interface Memory {
    buffer: ArrayBuffer;
  }
  class Instance {
    constructor(code: Module, imports: Imports);
    exports: Record<string, unknown>;
  }
  function compile(bytes: Uint8Array): Promise<Module>;
}
