import type { NoteType } from '../../../collection';
import { clozeFields } from '../../../content/template';
import type { Form } from './protocol';

/** Among a type's `fieldTags`, and the field's place in a type that has none. */
const PICTURE_ROLE = 1;

export function formOf(type: NoteType): Form {
  const gapped = clozeFields(type);
  const [masks] = gapped;
  const picture = type.fields[type.fieldTags?.indexOf(PICTURE_ROLE) ?? -1] ?? type.fields[PICTURE_ROLE];
  const isOcclusion = masks && picture && type.templates[0]?.front.includes('image-occlusion');
  return {
    fields: type.fields,
    clozeFields: gapped,
    occlusion: isOcclusion ? { masks, picture } : undefined,
  };
}
