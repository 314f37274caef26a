/**
 * The files that a card's scripts may read: those that the card names, and those that Anki keeps for
 * templates, whose names start with `_`. Any other belongs to another card.
 */
export function isOwnMedia(name: string, cardHtml: string): boolean {
  if (name.startsWith('_')) return true;
  const spellings = [name, encodeURI(name.toWellFormed()), name.replaceAll('&', '&amp;')];
  return name !== '' && spellings.some((spelling) => isWholeNameIn(cardHtml, spelling));
}

/** `1.png` is not named by `map-11.png`. */
function isWholeNameIn(html: string, name: string): boolean {
  return html
    .split(name)
    .slice(0, -1)
    .some((before) => !/[\p{L}\p{N}_.-]/u.test(before.slice(-1)));
}
