import { type ChildNode, Element, Text } from 'domhandler';
import { type Look, PAGE_LOOK } from '../content/css/look';
import type { Page } from '../content/visible-text/page';
import type { Node } from './protocol';

/** The tree that the browser sent, in the form that the writer of text reads. */
export function drawnPage(tree: Node): Page {
  const looks = new Map<Element, Look>();
  const build = (node: Node): ChildNode => {
    if (typeof node === 'string') return new Text(node);
    const element = new Element(node.name, node.attribs, node.children.map(build));
    element.children.forEach((child, index, siblings) =>
      Object.assign(child, {
        parent: element,
        prev: siblings[index - 1] ?? null,
        next: siblings[index + 1] ?? null,
      }),
    );
    looks.set(element, node.look);
    return element;
  };
  return { root: build(tree) as Element, lookOf: (element) => looks.get(element) ?? PAGE_LOOK };
}
