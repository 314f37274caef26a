import { type AnyNode, type Element, isTag, isText } from 'domhandler';

const MAX_DEPTH = 100;

/** MathML as TeX. `isShown` leaves out the parts that a card hides. */
export function mathText(math: Element, isShown: (element: Element) => boolean): string {
  const tex = (node: AnyNode, depth: number): string => {
    if (isText(node)) return node.data.trim().replace(/[\u2061-\u2064]/g, '');
    if (!isTag(node) || !isShown(node) || depth > MAX_DEPTH) return '';
    const children = node.children.filter((child) => !isText(child) || child.data.trim() !== '');
    return layOut(
      node,
      children.map((child) => tex(child, depth + 1)),
    );
  };
  return math.attribs.display === 'block' ? `\\[${tex(math, 0)}\\]` : `\\(${tex(math, 0)}\\)`;
}

function layOut({ name, attribs }: Element, parts: string[]): string {
  const [a = '', b = '', c = ''] = parts;
  switch (name) {
    case 'mfrac':
      return `\\frac{${a}}{${b}}`;
    case 'msqrt':
      return `\\sqrt{${parts.join('')}}`;
    case 'mroot':
      return `\\sqrt[${b}]{${a}}`;
    case 'msup':
    case 'mover':
      return `${group(a)}^${group(b)}`;
    case 'msub':
    case 'munder':
      return `${group(a)}_${group(b)}`;
    case 'msubsup':
    case 'munderover':
      return `${group(a)}_${group(b)}^${group(c)}`;
    case 'mtable':
      return `\\begin{matrix}${parts.join(' \\\\ ')}\\end{matrix}`;
    case 'mtr':
      return parts.join(' & ');
    case 'mfenced':
      return `${attribs.open ?? '('}${parts.join(',')}${attribs.close ?? ')'}`;
    case 'mtext':
      return `\\text{${a}}`;
    case 'semantics':
    case 'maction':
      return a;
    case 'mphantom':
      return '\\square ';
    default:
      return parts.join('');
  }
}

function group(tex: string): string {
  return [...tex].length === 1 ? tex : `{${tex}}`;
}
