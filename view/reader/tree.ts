import type { Node as TreeNode } from '../../src/browser/protocol';
import { hidesText, type Look, lookFrom, PAGE_LOOK, PROPERTIES, UNCOVERED } from '../../src/content/css/look';
import { contentText } from '../../src/content/css/values';

type Branch = Exclude<TreeNode, string>;

const UNREAD = /^(head|script|style|link|template|noscript)$/;
const MAX_ATTRIBUTE_CHARACTERS = 1000;

/** The page's elements with how each looks. `standIns` gives the `src` of a picture to put in an element's place. */
export function treeOf(
  root: Element,
  standIns: Map<Element, string | undefined>,
): { tree: TreeNode; nodes: Map<Element, Branch> } {
  const nodes = new Map<Element, Branch>();

  function branchOf(element: Element, around: Look, isInSight: boolean): Branch {
    const look = lookOf(element, around);
    if (isInSight && isOutOfSight(element)) look.gone = true;
    if (standIns.has(element)) {
      const src = standIns.get(element);
      const own =
        element instanceof HTMLImageElement && !element.src.startsWith('blob:') && attributesOf(element).src;
      return { name: 'img', attribs: src ? { src, [UNCOVERED]: own || '' } : {}, look, children: [] };
    }
    const children = childrenOf(element).flatMap((child): TreeNode[] => {
      if (child instanceof Text) return [child.data];
      if (!(child instanceof Element) || UNREAD.test(child.localName)) return [];
      return [branchOf(child, look, isInSight && !look.gone)];
    });
    const branch = { name: element.localName, attribs: attributesOf(element), look, children };
    nodes.set(element, branch);
    return branch;
  }
  return { tree: branchOf(root, PAGE_LOOK, true), nodes };
}

function lookOf(element: Element, around: Look): Look {
  const look = computedLook(getComputedStyle(element), around);
  for (const part of ['before', 'after'] as const) {
    const style = getComputedStyle(element, `::${part}`);
    if (style.content === 'none' || hidesText(computedLook(style, look))) continue;
    look[part] = contentText(style.content, (name) => element.getAttribute(name) ?? '');
  }
  return look;
}

function computedLook(computed: CSSStyleDeclaration, around: Look): Look {
  return lookFrom(
    Object.fromEntries(PROPERTIES.map((name) => [name, computed.getPropertyValue(name)])),
    around,
  );
}

/** Moved off the page, or out of a parent that cuts off what sticks out. */
function isOutOfSight(element: Element): boolean {
  const box = element.getBoundingClientRect();
  if (box.width === 0 || box.height === 0) return false;
  if (box.right + scrollX <= 0 || box.bottom + scrollY <= 0) return true;

  const parent = element.parentElement;
  if (!parent || parent === document.body || parent === document.documentElement) return false;
  const isClipping = /^(hidden|clip)$/.test(getComputedStyle(parent).overflow);
  if (!isClipping || /absolute|fixed/.test(getComputedStyle(element).position)) return false;
  const room = parent.getBoundingClientRect();
  return box.left >= room.right || box.right <= room.left || box.top >= room.bottom || box.bottom <= room.top;
}

function childrenOf(element: Element): Node[] {
  if (element instanceof SVGElement) return [];
  const slotted = element instanceof HTMLSlotElement ? element.assignedNodes() : [];
  return slotted.length > 0 ? slotted : [...(element.shadowRoot ?? element).childNodes];
}

export function attributesOf(element: Element): Record<string, string> {
  const kept = [...element.attributes].filter(
    ({ name, value }) => name === 'src' || value.length <= MAX_ATTRIBUTE_CHARACTERS,
  );
  const attributes = Object.fromEntries(kept.map(({ name, value }) => [name, value]));
  if (element instanceof HTMLInputElement) {
    attributes.value = element.value;
    if (element.checked) attributes.checked = '';
    else delete attributes.checked;
  }
  if (element instanceof HTMLElement && element.onclick) attributes.onclick ??= '';
  // A script that copies `src` from one picture to another makes it a whole address.
  if (attributes.src?.startsWith(`${location.origin}/`))
    attributes.src = attributes.src.slice(location.origin.length + 1);
  return attributes;
}
