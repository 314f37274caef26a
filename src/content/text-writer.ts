/** Collects text as a browser lays it out: spaces collapse, and blocks start on a line of their own. */
export class TextWriter {
  private readonly lines: string[] = [];
  private line = '';
  private marker = '';
  private gap = '';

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
    this.lines.push(this.line.trimEnd());
    this.line = '';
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
    this.line += (this.line ? this.gap : this.marker) + text;
    this.gap = '';
    this.marker = '';
  }
}
