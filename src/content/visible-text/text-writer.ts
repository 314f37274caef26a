interface Marks {
  open: string;
  close: string;
  /** Whether `open` is on the current line. */
  written: boolean;
}

/** Collects text as a browser lays it out: spaces collapse, and blocks start on a line of their own. */
export class TextWriter {
  private readonly lines: string[] = [];
  private line = '';
  private marker = '';
  private gap = '';
  private readonly marks: Marks[] = [];
  /** The marks that the line ends with, so that a run cut in two can go on. */
  private justClosed?: string;

  /** Running text. */
  write(text: string): void {
    const collapsed = text.replace(/[ \t\r\n\f\u00a0]+/g, ' ');
    if (collapsed.startsWith(' ')) this.gap ||= ' ';
    this.append(collapsed.replace(/^ | $/g, ''));
    if (collapsed.endsWith(' ')) this.gap ||= ' ';
  }

  /** Text whose spaces and line ends matter, such as code. */
  writeVerbatim(text: string): void {
    for (const [index, line] of text.replaceAll('\u00a0', ' ').split(/\r?\n/).entries()) {
      if (index > 0) this.breakLine();
      this.append(line);
    }
  }

  /** Encloses what is written until `endMarks`, if anything is: line by line and inside its spaces. */
  startMarks(open: string, close: string): void {
    this.marks.push({ open, close, written: false });
  }

  endMarks(): void {
    const pair = this.marks.pop();
    if (!pair?.written) return;
    this.line += pair.close;
    this.justClosed = pair.open === pair.close ? pair.close : undefined;
  }

  /** Puts `separator` before whatever comes next on this line. */
  separate(separator: string): void {
    this.gap = separator;
  }

  /** Starts a line with `marker`, once there is something to put after it. */
  startItem(marker: string): void {
    this.endBlock();
    this.marker = marker;
  }

  endItem(): void {
    this.endBlock();
    this.marker = '';
  }

  breakLine(): void {
    const open = this.marks.filter(({ written }) => written).reverse();
    for (const pair of open) pair.written = false;
    this.lines.push(this.line.trimEnd() + open.map(({ close }) => close).join(''));
    this.line = '';
    this.justClosed = undefined;
  }

  endBlock(): void {
    if (this.line) this.breakLine();
  }

  /** Everything written since the last call. */
  take(): string {
    this.endBlock();
    const text = this.lines.splice(0).join('\n');
    return text.replace(/\n{3,}/g, '\n\n').trim();
  }

  private append(text: string): void {
    if (!text) return;
    const opening = this.marks.filter(({ written }) => !written);
    for (const pair of opening) pair.written = true;
    if (opening[0] && opening[0].open === this.justClosed && !this.gap) {
      this.line = this.line.slice(0, -opening[0].close.length);
      opening.shift();
    }
    this.line += (this.line ? this.gap : this.marker) + opening.map(({ open }) => open).join('') + text;
    this.justClosed = undefined;
    this.gap = '';
    this.marker = '';
  }
}
