import { init, type WrappedPdfiumModule } from '@embedpdf/pdfium';
import { readPacked } from '../../config/package';
import { MAX_MEMORY_BYTES } from './limits';

/** Chrome's PDF engine, as WebAssembly. It runs no script of a document's, and reaches neither files nor network. */
export type Pdfium = WrappedPdfiumModule & {
  /** Its memory, which moves as it grows. */
  memory(): Buffer;
  /** Set once it has asked for more than it may have. */
  isStarved: boolean;
};

let loading: Promise<Pdfium> | undefined;

export function loadPdfium(): Promise<Pdfium> {
  return (loading ??= load());
}

async function load(): Promise<Pdfium> {
  const code = await WebAssembly.compile(await readPacked('pdf.wasm'));
  let memory: WebAssembly.Memory;
  const pdfium = (await init({
    // Its output would go among the protocol's messages.
    print: () => undefined,
    printErr: () => undefined,
    instantiateWasm(imports: WebAssembly.Imports, done: (instance: WebAssembly.Instance) => void) {
      const env = imports.env as { emscripten_resize_heap: (bytes: number) => boolean };
      const resize = env.emscripten_resize_heap;
      env.emscripten_resize_heap = (bytes) => {
        pdfium.isStarved ||= bytes >>> 0 > MAX_MEMORY_BYTES;
        return !pdfium.isStarved && resize(bytes);
      };
      const instance = new WebAssembly.Instance(code, imports);
      memory = instance.exports.memory as WebAssembly.Memory;
      done(instance);
      return instance.exports;
    },
  })) as Pdfium;
  pdfium.PDFiumExt_Init();
  return Object.assign(pdfium, { memory: () => Buffer.from(memory.buffer) });
}

/** Lends `work` some of PDFium's memory, where its functions leave their results. */
export function withMemory<T>({ pdfium }: Pdfium, bytes: number, work: (address: number) => T): T {
  const address = pdfium.wasmExports.malloc(bytes);
  const result = work(address);
  pdfium.wasmExports.free(address);
  return result;
}
