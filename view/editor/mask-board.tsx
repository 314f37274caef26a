import { useSignal } from '@preact/signals';
import type { CSSProperties, VNode } from 'preact';
import { useId, useRef } from 'preact/hooks';
import type { Box, Point } from '../../src/content/occlusion';
import { useLoaded } from '../app/work';
import { Choice } from '../parts/buttons';
import { lastGap } from './markup';
import {
  between,
  moved,
  resized,
  type Shape,
  shapesIn,
  SMALLEST_SIDE,
  withMaskAt,
  withNewMask,
  withoutMask,
} from './masks';
import { addressOfPicture, parsed } from './rich-text';

const STEP = 0.01;
const ARROWS: Record<string, Point> = {
  ArrowLeft: [-STEP, 0],
  ArrowRight: [STEP, 0],
  ArrowUp: [0, -STEP],
  ArrowDown: [0, STEP],
};
/** Where the button puts a mask. */
const MIDDLE: Box = { left: 0.4, top: 0.45, width: 0.2, height: 0.1 };

interface Props {
  /** The two fields. */
  masks: string;
  picture: string;
  isReadOnly?: boolean;
  onChange: (masks: string) => void;
  onChoosePicture: () => void;
}

/** The picture of an image occlusion note, with masks to draw, move, resize and remove. */
export function MaskBoard({ masks, picture, isReadOnly, onChange, onChoosePicture }: Props): VNode {
  const name = parsed(picture).querySelector('img')?.getAttribute('src');
  const src = useLoaded(async () => name && addressOfPicture(name), [name]).value;
  const board = useRef<HTMLDivElement>(null);
  const chosen = useSignal<number | undefined>(undefined);
  const drawing = useSignal<Box | undefined>(undefined);
  const drag = useRef<((to: Point) => void) | undefined>(undefined);
  const hint = useId();
  const shapes = shapesIn(masks);
  // A new mask never takes the number of one that was just removed, and with it that card's reviews.
  const highest = useRef(0);
  highest.current = Math.max(highest.current, lastGap([masks]));

  if (!name) {
    return (
      <Choice icon="picture" title="Choose a picture" disabled={isReadOnly} onPress={onChoosePicture}>
        Or paste or drop one. Then draw over the parts to hide
      </Choice>
    );
  }

  const focus = (index: number): void =>
    void requestAnimationFrame(() =>
      (board.current?.querySelectorAll<HTMLElement>('.mask')[index] ?? board.current)?.focus(),
    );
  const add = (box: Box): void => {
    onChange(withNewMask(masks, box, highest.current + 1));
    focus(shapes.length);
  };
  const remove = (index: number): void => {
    onChange(withoutMask(masks, index));
    chosen.value = undefined;
    focus(Math.max(0, index - 1));
  };
  const pointOf = ({ clientX, clientY }: PointerEvent): Point => {
    const { left, top, width, height } = (board.current as HTMLElement).getBoundingClientRect();
    return [(clientX - left) / width, (clientY - top) / height];
  };
  const start = (event: PointerEvent): void => {
    if (isReadOnly || event.button !== 0) return;
    const target = event.target as HTMLElement;
    const index = Number(target.closest<HTMLElement>('.mask')?.dataset.index);
    const [from, shape] = [pointOf(event), shapes[index]];
    const change = target.matches('.grip') ? resized : moved;
    target.setPointerCapture(event.pointerId);
    drag.current = shape
      ? ([x, y]) => onChange(withMaskAt(masks, index, change(shape, [x - from[0], y - from[1]])))
      : (to) => (drawing.value = between(from, to));
  };
  const stop = (): void => {
    const box = drawing.peek();
    drag.current = drawing.value = undefined;
    if (box && Math.min(box.width, box.height) >= SMALLEST_SIDE) add(box);
  };
  const onKey = (event: KeyboardEvent, shape: Shape, index: number): void => {
    const step = ARROWS[event.key];
    if (step) {
      const change = event.shiftKey && shape.kind !== 'polygon' ? resized : moved;
      onChange(withMaskAt(masks, index, change(shape, step)));
    } else if (['Delete', 'Backspace'].includes(event.key)) remove(index);
    else return;
    event.preventDefault();
  };

  return (
    <div class="masking">
      <div
        ref={board}
        class="board"
        role="group"
        aria-label="Masks"
        tabIndex={-1}
        onPointerDown={start}
        onPointerMove={(event) => drag.current?.(pointOf(event))}
        onPointerUp={stop}
        onPointerCancel={stop}
      >
        {src && <img src={src} alt="The picture to mask" draggable={false} />}
        {shapes.map((shape, index) => (
          <button
            key={index}
            type="button"
            class={`mask ${shape.kind} ${index === chosen.value ? 'chosen' : ''}`}
            style={styleOf(shape)}
            data-index={index}
            disabled={isReadOnly}
            aria-label={`Mask ${shape.number}: ${placeOf(shape)}`}
            aria-describedby={hint}
            onFocus={() => (chosen.value = index)}
            onClick={({ currentTarget }) => currentTarget.focus()}
            onKeyDown={(event) => onKey(event, shape, index)}
          >
            {shape.number}
            {shape.kind !== 'polygon' && <span class="grip" />}
          </button>
        ))}
        {drawing.value && <span class="drawn" style={styleOf(drawing.value)} />}
      </div>
      {!isReadOnly && (
        <>
          <div class="actions">
            <button
              type="button"
              onClick={() => add(moved(MIDDLE, [0, (shapes.length % 4) * MIDDLE.height]))}
            >
              New mask
            </button>
            <button
              type="button"
              disabled={!shapes[chosen.value ?? -1]}
              onClick={() => remove(chosen.value ?? -1)}
            >
              Remove mask
            </button>
            <button type="button" onClick={onChoosePicture}>
              Change picture
            </button>
          </div>
          <p id={hint} class="hint">
            Drag to draw or move a mask. The arrow keys move it, and with Shift resize it. Each number is a
            card.
          </p>
        </>
      )}
    </div>
  );
}

const percent = (fraction: number): string => `${fraction * 100}%`;

function styleOf({ left, top, width, height, angle = 0, outline }: Box & Partial<Shape>): CSSProperties {
  return {
    ...{ left: percent(left), top: percent(top), width: percent(width), height: percent(height) },
    rotate: `${angle}turn`,
    clipPath: outline && `polygon(${outline.map((point) => point.map(percent).join(' ')).join()})`,
  };
}

function placeOf(box: Box): string {
  const [left, top, width, height] = [box.left, box.top, box.width, box.height].map((side) =>
    Math.round(side * 100),
  );
  return `${left}% from the left, ${top}% from the top, ${width}% wide, ${height}% high`;
}
