import fs from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { writeWhole } from '../../src/config/whole-file';
import { onPosix } from '../support/system';

const realRename = fs.rename;
const refusals: string[] = [];
jest.spyOn(fs, 'rename').mockImplementation((from, to, done) => {
  const code = refusals.shift();
  if (code) done(Object.assign(new Error(code), { code }));
  else realRename(from, to, done);
});

describe('writing a file whole', () => {
  let folder: string;
  let file: string;
  beforeEach(() => {
    folder = fs.mkdtempSync(join(tmpdir(), 'whole-'));
    file = join(folder, 'saved.json');
    fs.writeFileSync(file, 'old');
  });

  it('outlasts the errors that Windows gives while another program holds the file', async () => {
    refusals.push('EPERM', 'EBUSY', 'EACCES');
    await writeWhole(file, 'new');
    expect(refusals).toEqual([]);
    expect(fs.readFileSync(file, 'utf8')).toBe('new');
    expect(fs.readdirSync(folder)).toEqual(['saved.json']);
  });

  onPosix('gives it the mode asked for, whatever the umask', async () => {
    await writeWhole(file, 'new', { mode: 0o666 });
    expect(fs.statSync(file).mode & 0o777).toBe(0o666);
  });

  it('keeps the old file, and no draft, when the rename cannot succeed', async () => {
    refusals.push('EIO');
    await expect(writeWhole(file, 'new')).rejects.toThrow('EIO');
    expect(fs.readFileSync(file, 'utf8')).toBe('old');
    expect(fs.readdirSync(folder)).toEqual(['saved.json']);
  });
});
