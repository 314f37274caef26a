import { DRAWN_PREFIX, type Region } from '../../src/browser/protocol';
import { MIN_PICTURE_AREA } from '../../src/content/css/look';

const MIN_COVERED_AREA = 16;

/**
 * The parts of the page that only a screenshot can carry. `standIns` has the `src` for each element that one
 * shows, and none for a drawing that lies on another.
 */
export function findPictures(): { regions: Region[]; standIns: Map<Element, string | undefined> } {
  const shown = [...document.body.querySelectorAll('*')].filter(
    (element) =>
      !element.parentElement?.closest('svg, [data-play]') &&
      element.checkVisibility({ opacityProperty: true, visibilityProperty: true }),
  );
  const pictures = shown.filter((element) => isGraphic(element) && areaOf(element) >= MIN_PICTURE_AREA);
  const layers = pictures.length > 0 ? shown.filter(isLayer) : [];

  const regions: Region[] = [];
  const standIns = new Map<Element, string | undefined>();
  for (const picture of pictures) {
    if (standIns.has(picture)) continue;
    const covers = layers.filter(
      (layer) => !layer.contains(picture) && overlap(layer, picture) >= MIN_COVERED_AREA,
    );
    if (covers.length === 0 && isWholeFile(picture)) continue;
    const graphics = covers.filter((cover) => isGraphic(cover) && !standIns.has(cover));
    for (const graphic of graphics) standIns.set(graphic, undefined);
    standIns.set(picture, `${DRAWN_PREFIX}${regions.length}`);
    regions.push(regionOf([picture, ...graphics]));
  }
  return { regions, standIns };
}

function isGraphic(element: Element): boolean {
  return element.matches('img, canvas, svg');
}

/** Whether it paints something, and is placed so that it can lie on a picture. */
function isLayer(element: Element): boolean {
  const { backgroundColor, backgroundImage, backdropFilter, borderTopWidth } = getComputedStyle(element);
  const isPainted =
    isGraphic(element) ||
    backgroundColor !== 'rgba(0, 0, 0, 0)' ||
    borderTopWidth !== '0px' ||
    [backgroundImage, backdropFilter].some((value) => value !== 'none');
  return isPainted && (isGraphic(element) || isPlaced(element) || isPlaced(element.parentElement));
}

function isPlaced(element: Element | null): boolean {
  return element !== null && /absolute|relative/.test(getComputedStyle(element).position);
}

/** Whether the file shows just what the page does, in which case the file is sharper. */
function isWholeFile(picture: Element): boolean {
  if (!(picture instanceof HTMLImageElement) || picture.src.startsWith('blob:')) return false;
  const { clipPath, maskImage } = getComputedStyle(picture);
  return clipPath === 'none' && maskImage === 'none';
}

function areaOf(element: Element): number {
  const { width, height } = element.getBoundingClientRect();
  return width * height;
}

function overlap(one: Element, other: Element): number {
  const [a, b] = [one.getBoundingClientRect(), other.getBoundingClientRect()];
  const width = Math.min(a.right, b.right) - Math.max(a.left, b.left);
  const height = Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top);
  return Math.max(0, width) * Math.max(0, height);
}

function regionOf(elements: Element[]): Region {
  const boxes = elements.map((element) => element.getBoundingClientRect());
  const x = Math.max(0, Math.min(...boxes.map(({ left }) => left + scrollX)));
  const y = Math.max(0, Math.min(...boxes.map(({ top }) => top + scrollY)));
  const width = Math.max(1, ...boxes.map(({ right }) => right + scrollX - x));
  const height = Math.max(1, ...boxes.map(({ bottom }) => bottom + scrollY - y));
  return { x, y, width, height };
}
