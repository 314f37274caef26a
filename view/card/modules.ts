// A host's policy lets a frame load no module by its address, but lets it run one that is written inline.

const IMPORTER = '__ankimcpImport';
const EXPORT_LIST = /\bexport\s*\{([^{}]*)\};?/g;

/** Code whose `import()` calls go to `installImporter`. */
export function withOwnImports(code: string): string {
  return code.replace(/(?<![\w$.])import\(/g, `${IMPORTER}(`);
}

/** Serves modules as bundlers write them: one file, with its exports in a list. */
export function installImporter(sourceOf: (name: string) => Promise<string | undefined>): void {
  let count = 0;
  const importModule = async (name: string): Promise<unknown> => {
    const source = await sourceOf(name);
    if (source === undefined) throw new TypeError(`The module ${name} cannot be loaded.`);
    const members = [...source.matchAll(EXPORT_LIST)]
      .flatMap(([, list = '']) => list.split(','))
      .filter((member) => member.trim() !== '')
      .map((member) => member.replace(/(\S+)\s+as\s+(\S+)/, '$2: $1'));
    const receiver = `${IMPORTER}${++count}`;
    const text = `${withOwnImports(source)}\n;${receiver}({${members.join()}});`;
    return new Promise((resolve) => {
      Object.assign(window, { [receiver]: resolve });
      document.head.append(Object.assign(document.createElement('script'), { type: 'module', text }));
    });
  };
  Object.assign(window, { [IMPORTER]: importModule });
}
