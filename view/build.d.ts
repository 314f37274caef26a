// Filled in by scripts/build-view.mjs.

declare const VERSION: string;
/** The document of the frame that shows cards, deflated and in base64. */
declare const CARD_PAGE: string;
/** Each of KaTeX's fonts in base64, by a name such as `KaTeX_Main-Bold`. */
declare const MATH_FONTS: Record<string, string>;
/** The style that Anki's reviewer gives every card. */
declare const CARD_CSS: string;
/** jQuery's source, for the cards whose scripts are on, packed in the same way. */
declare const JQUERY: string;
