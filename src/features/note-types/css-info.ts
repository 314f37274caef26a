import { z } from 'zod';

export const cssFlags = z.object({
  hasCardStyling: z.boolean(),
  hasFrontStyling: z.boolean(),
  hasBackStyling: z.boolean(),
  hasClozeStyling: z.boolean(),
});

export function flagsOf(css: string): z.input<typeof cssFlags> {
  return {
    hasCardStyling: css.includes('.card'),
    hasFrontStyling: css.includes('.front'),
    hasBackStyling: css.includes('.back'),
    hasClozeStyling: css.includes('.cloze'),
  };
}
