import { ASKED_COLOUR, type Label, type Mask, type Occlusion, outlineOf } from '../../src/content/occlusion';

interface Size {
  width: number;
  height: number;
}

/** Lays the masks over the picture, which stays hidden until they are there. */
export function drawOcclusion(content: DocumentFragment, { masks, labels }: Occlusion): void {
  content.querySelector('#image-occlusion-canvas')?.remove();
  const picture =
    content.querySelector<HTMLImageElement>('#image-occlusion-container img') ?? content.querySelector('img');
  if (!picture) return;

  const holder = Object.assign(document.createElement('span'), { className: 'occluded' });
  picture.replaceWith(holder);
  holder.append(picture);
  picture.addEventListener('load', () => {
    const size = { width: picture.naturalWidth, height: picture.naturalHeight };
    const overlay = svg('svg', {
      class: 'masks',
      viewBox: `0 0 ${size.width} ${size.height}`,
      preserveAspectRatio: 'none',
    });
    overlay.append(
      ...masks.map((mask) => shapeOf(mask, size)),
      ...labels.map((label) => textOf(label, size)),
    );
    holder.append(overlay);
  });
}

function shapeOf(mask: Mask, { width, height }: Size): SVGElement {
  return svg('polygon', {
    points: outlineOf(mask, width, height).join(' '),
    fill: mask.fill ?? 'none',
    stroke: mask.fill ? '#212121' : ASKED_COLOUR,
    'stroke-width': mask.fill ? 1 : 3,
    'vector-effect': 'non-scaling-stroke',
  });
}

function textOf({ text, left, top, size }: Label, { width, height }: Size): SVGElement {
  const block = svg('text', {
    y: top * height,
    'font-size': size * height,
    'stroke-width': size * height * 0.2,
  });
  for (const line of text.split('\n')) {
    block.appendChild(svg('tspan', { x: left * width, dy: '1.1em' })).textContent = line;
  }
  return block;
}

function svg(tag: string, attributes: Record<string, string | number>): SVGElement {
  const element = document.createElementNS('http://www.w3.org/2000/svg', tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  return element;
}
