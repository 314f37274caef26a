import type { Element } from 'domhandler';
import { DomUtils } from 'htmlparser2';
import { firstInside } from './furniture';

/** The text for an element whose contents are not text themselves. Undefined for any other. */
export function standInFor(element: Element): string | undefined {
  const { name, attribs } = element;
  if (attribs['data-play']) return '[audio]';
  switch (name) {
    case 'audio':
    case 'video':
      return `[${name}]`;
    case 'input':
      return inputText(attribs);
    case 'textarea':
      return '[type the answer]';
    case 'select': {
      const options = DomUtils.getElementsByTagName('option', element);
      const offered = options.filter((option) => !('hidden' in option.attribs));
      return `[choose: ${offered.map((option) => firstInside(option).text).join(' / ')}]`;
    }
    default:
      return undefined;
  }
}

function inputText(attribs: Element['attribs']): string {
  const tick = 'checked' in attribs ? 'x' : ' ';
  switch (attribs.type?.toLowerCase() ?? 'text') {
    case 'checkbox':
      return `[${tick}]`;
    case 'radio':
      return `(${tick})`;
    case 'button':
    case 'submit':
      return attribs.value ? `[${attribs.value}]` : '';
    case 'text':
    case 'number':
      return attribs.value ? `[${attribs.value}]` : '[type the answer]';
    default:
      return '';
  }
}
