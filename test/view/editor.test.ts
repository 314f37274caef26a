import { actionOf } from '../../view/editor/keys';
import { isSimple, lastGap, withPlainSpaces } from '../../view/editor/markup';
import {
  between,
  moved,
  resized,
  shapesIn,
  withMaskAt,
  withNewMask,
  withoutMask,
} from '../../view/editor/masks';

describe('a field', () => {
  it.each([
    'a < b &amp; c',
    '<b>a</b><BR/><img src="my cat.png" width="20">[sound:a.mp3]',
    '<span style="color: rgb(255, 0, 0); font-weight: 600;">a</span>',
  ])('is formatted text: %s', (html) => expect(isSimple(html)).toBe(true));

  it.each([
    'List<String>',
    'a<b',
    '<!-- a -->',
    '<table><tr><td>a</td></tr></table>',
    '<b class="mine">a</b>',
    '<b constructor="a">a</b>',
    '<img src=a.png>',
    '<img src="a.png" onerror="a()">',
    '<img src="//example.com/a.png">',
    '<span style="color:red;background:url(a.png)">a</span>',
    '<div style="position:fixed">a</div>',
  ])('is source: %s', (html) => expect(isSimple(html)).toBe(false));

  it('gets plain spaces, unless it had others or they would collapse', () => {
    expect(withPlainSpaces('&nbsp;<b>a</b>&nbsp;b&nbsp; c', '')).toBe('&nbsp;<b>a</b> b&nbsp; c');
    expect(withPlainSpaces('Quoi&nbsp;?!', 'Quoi&nbsp;?')).toBe('Quoi&nbsp;?!');
  });

  it('numbers a gap after those of every field', () => {
    expect([lastGap(['']), lastGap(['{{c2::a {{c10::b}}}}', '{{c3::c}}'])]).toEqual([0, 10]);
  });
});

it.each([
  [{ key: 'b', metaKey: true }, false, 'bold'],
  [{ key: 'и', code: 'KeyB', ctrlKey: true }, false, 'bold'],
  [{ key: 'b', ctrlKey: true, altKey: true }, false, undefined],
  [{ key: 'c', ctrlKey: true }, false, undefined],
  [{ key: 'C', ctrlKey: true, shiftKey: true }, false, 'gap'],
  [{ key: 'Ç', code: 'KeyC', metaKey: true, shiftKey: true, altKey: true }, false, 'sameGap'],
  [{ key: 'e' }, false, undefined],
  [{ key: 'e' }, true, 'mathBlock'],
])('the key %j, after Ctrl+M: %s, means %s', (press, isInMathMenu, action) => {
  const plain = { code: '', ctrlKey: false, metaKey: false, shiftKey: false, altKey: false };
  expect(actionOf({ ...plain, ...press }, isInMathMenu)).toBe(action);
});

describe('masks', () => {
  const label = '{{c0::image-occlusion:text:left=.1:top=.1:text=a}}<br>';
  const oval = '{{c1::image-occlusion:ellipse:left=.5:top=.25:rx=.1:ry=.2:fill=#ff0000}}<br>';
  const box = { left: 0.5, top: 0.25, width: 0.25, height: 0.5 };

  it('are read, resized and removed without a change to the rest', () => {
    expect(shapesIn(label + oval)).toMatchObject([{ kind: 'ellipse', number: 1, width: 0.2, height: 0.4 }]);
    expect(withMaskAt(label + oval, 0, box)).toBe(
      `${label}{{c1::image-occlusion:ellipse:left=0.5000:top=0.2500:rx=0.1250:ry=0.2500:fill=#ff0000}}<br>`,
    );
    expect(withoutMask(label + oval, 0)).toBe(label);
  });

  it('hide as the others of their note do', () => {
    expect(withNewMask('', box, 1)).toMatch(/:oi=1}}$/);
    expect(withNewMask(oval, box, 2)).toBe(
      `${oval}{{c2::image-occlusion:rect:left=0.5000:top=0.2500:width=0.2500:height=0.5000}}`,
    );
  });

  it('stay on the picture', () => {
    expect(moved(box, [1, -1])).toEqual({ ...box, left: 0.75, top: 0 });
    expect(resized(box, [1, -1])).toEqual({ ...box, width: 0.5, height: 0.01 });
    expect(between([0.5, 0.5], [-1, 2])).toEqual({ left: 0, top: 0.5, width: 0.5, height: 0.5 });
  });
});
