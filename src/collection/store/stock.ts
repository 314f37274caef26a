import type { StoredType } from './session';

// Anki's stock note types. Their ids are the same in every store, so that every export lands in the same ones.

export const STOCK_IDS = {
  basic: 1_700_000_000_011,
  reversed: 1_700_000_000_012,
  optional: 1_700_000_000_013,
  typed: 1_700_000_000_014,
  cloze: 1_700_000_000_015,
  occlusion: 1_700_000_000_016,
};

const CSS =
  '.card { font: 20px/1.5 Arial, sans-serif; text-align: center; color: black; background-color: white; }\n';
const GAP_CSS = '.cloze { font-weight: bold; color: blue; }\n.nightMode .cloze { color: lightblue; }\n';

const RULE = '\n\n<hr id=answer>\n\n';
const FORWARD = { name: 'Card 1', qfmt: '{{Front}}', afmt: `{{FrontSide}}${RULE}{{Back}}` };
const REVERSE = { name: 'Card 2', qfmt: '{{Back}}', afmt: `{{FrontSide}}${RULE}{{Front}}` };

// Anki's own script draws the masks, and looks for these ids.
const MASKED = `{{#Header}}<div>{{Header}}</div>{{/Header}}
<div style="display: none">{{cloze:Occlusion}}</div>
<div id="image-occlusion-container">{{Image}}<canvas id="image-occlusion-canvas"></canvas></div>
<script>try { anki.imageOcclusion.setup(); } catch (error) { console.error(error); }</script>
`;

const SIDES = ['Front', 'Back'];

export const STOCK_TYPES: StoredType[] = [
  { name: 'Basic', fields: SIDES, tmpls: [FORWARD] },
  { name: 'Basic (and reversed card)', fields: SIDES, tmpls: [FORWARD, REVERSE] },
  {
    name: 'Basic (optional reversed card)',
    fields: [...SIDES, 'Add Reverse'],
    tmpls: [FORWARD, { ...REVERSE, qfmt: '{{#Add Reverse}}{{Back}}{{/Add Reverse}}' }],
  },
  {
    name: 'Basic (type in the answer)',
    fields: SIDES,
    tmpls: [{ name: 'Card 1', qfmt: '{{Front}}\n\n{{type:Back}}', afmt: `{{Front}}${RULE}{{type:Back}}` }],
  },
  {
    name: 'Cloze',
    fields: ['Text', 'Back Extra'],
    css: CSS + GAP_CSS,
    tmpls: [{ name: 'Cloze', qfmt: '{{cloze:Text}}', afmt: '{{cloze:Text}}<br>\n{{Back Extra}}' }],
  },
  {
    name: 'Image Occlusion',
    fields: ['Occlusion', 'Image', 'Header', 'Back Extra', 'Comments'],
    tmpls: [
      {
        name: 'Image Occlusion',
        qfmt: MASKED,
        afmt: `${MASKED}{{#Back Extra}}<div>{{Back Extra}}</div>{{/Back Extra}}\n`,
      },
    ],
  },
].map(({ name, fields, tmpls, css = CSS }, at) => {
  const id = STOCK_IDS.basic + at;
  const isCloze = id >= STOCK_IDS.cloze;
  const flds = fields.map((field, role) => ({ name: field, tag: isCloze ? role : null }));
  return { id, name, css, tmpls, flds, type: Number(isCloze), sortf: 0, originalStockKind: at + 1 };
});

export const DEFAULT_CSS = CSS;
