import { copyFileSync, existsSync, mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { attempt } from 'es-toolkit';
import { z } from 'zod';
import { PACKAGE_NAME, packagePath } from '../../../../config/package';
import type { Settings } from '../../../../config/settings';
import { ankiFolders, thisComputer } from '../../../../config/user-folders';

const FILE = `${PACKAGE_NAME}.ankiaddon`;

export const packedAddon = (): string => packagePath('dist', FILE);

/**
 * The add-on as a file that Anki can open. On Windows, what a packaged app such as Claude keeps under AppData
 * is hidden from other programs, so from there it is copied to the home folder.
 */
export function addonFile({ home }: Settings, { platform } = thisComputer(), packed = packedAddon()): string {
  if (platform !== 'win32' || !/[\\/]AppData[\\/]/i.test(packed)) return packed;
  const [failure] = attempt(() => {
    mkdirSync(home, { recursive: true });
    copyFileSync(packed, join(home, FILE));
  });
  return failure ? packed : join(home, FILE);
}

export const howToInstall = (settings: Settings): string =>
  `run "ankimcp setup anki" or open ${addonFile(settings)} with Anki, then restart Anki`;

/** The data folders of the Ankis on this computer. Linux may have a second one, from Flatpak. */
export function ankiBases(settings: Settings): string[] {
  return ankiFolders(thisComputer(), settings.ankiBase).filter((base) => existsSync(base));
}

/** Our add-on's place in one of those folders, whether or not it is there. */
export class AddonFolder {
  readonly path: string;

  constructor(readonly base: string) {
    this.path = join(base, 'addons21', PACKAGE_NAME);
  }

  /** Undefined when it is not installed. */
  get version(): string | undefined {
    return this.read(z.object({ human_version: z.string() }), 'manifest.json')?.human_version;
  }

  /** What Anki keeps about it. */
  get meta(): { disabled?: boolean } {
    return this.read(z.looseObject({ disabled: z.boolean().optional() }), 'meta.json') ?? {};
  }

  /** Undefined when the file is missing or of another shape. */
  read<T>(shape: z.ZodType<T>, ...parts: string[]): T | undefined {
    try {
      return shape.parse(JSON.parse(readFileSync(join(this.path, ...parts), 'utf8')));
    } catch {
      return undefined;
    }
  }
}
