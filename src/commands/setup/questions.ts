import { createInterface, type Interface } from 'node:readline';
import { InputError } from '../../errors';

/** Asks at the terminal. Answers may also be piped in, one to a line. */
export class Questions {
  private input?: Interface;
  private lines?: AsyncIterator<string>;

  async confirm(question: string): Promise<boolean> {
    return /^y(es)?$/i.test(await this.ask(`${question} [y/N] `));
  }

  /** Gives the key of the chosen label. */
  async choose(question: string, labels: Record<string, string>): Promise<string> {
    const keys = Object.keys(labels);
    const menu = keys.map((key, index) => `  ${index + 1}. ${labels[key]}\n`).join('');
    let prompt = `${question}\n${menu}`;
    for (;;) {
      const chosen = keys[Number(await this.ask(`${prompt}Type a number from 1 to ${keys.length}: `)) - 1];
      if (chosen) return chosen;
      prompt = '';
    }
  }

  close(): void {
    this.input?.close();
  }

  private async ask(prompt: string): Promise<string> {
    this.input ??= createInterface({ input: process.stdin, terminal: false });
    this.lines ??= this.input[Symbol.asyncIterator]();
    process.stdout.write(prompt);
    const line = await this.lines.next();
    if (line.done || !process.stdin.isTTY) process.stdout.write('\n');
    if (line.done)
      throw new InputError('No answer was given, so nothing was changed. To be asked nothing, add --yes.');
    return line.value.trim();
  }
}
