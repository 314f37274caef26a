// Anki typesets with MathJax, and we with KaTeX. This makes up for where they differ.

export const MATHJAX_COMMANDS = {
  '\\mbox': '\\text{#1}',
  '\\hbox': '\\text{#1}',
  '\\require': '\\@firstoftwo{}{#1}',
  '\\label': '\\@firstoftwo{}{#1}',
  '\\DeclareMathOperator': '\\gdef#1{\\operatorname{#2}}',
};
/** MathJax numbers no equation and allows these anywhere. KaTeX does both only for their inner forms. */
const INNER_FORMS: Record<string, string> = {
  align: 'aligned',
  alignat: 'alignedat',
  eqnarray: 'aligned',
  split: 'aligned',
  equation: 'gathered',
  gather: 'gathered',
  multline: 'gathered',
};

export function asMathJaxReads(tex: string): string {
  // Only the outer forms can carry a \tag on each line.
  const formOf = (name: string): string => (tex.includes('\\tag') ? `${name}*` : (INNER_FORMS[name] ?? name));
  return (
    tex
      .replace(/\\(begin|end)\{(\w+)\*?\}/g, (written, edge: string, name: string) =>
        name in INNER_FORMS ? `\\${edge}{${formOf(name)}}` : written,
      )
      // MathJax lets either command define any name, known or not.
      .replace(/\\(?:re)?newcommand\s*(\{\\\w+\}|\\\w+)/g, '\\providecommand$1{}\\renewcommand$1')
  );
}
