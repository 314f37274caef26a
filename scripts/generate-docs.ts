// Writes the pages and the manifests that come from the code. With --check it fails when one is out of date.
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { format, resolveConfig } from 'prettier';
import { packagePath } from '../src/config/package';
import { allTools } from '../src/mcp/catalogue';
import { configurationPage } from './docs/configuration-page';

import { manifest } from './docs/manifest';
import { pluginFiles } from './docs/plugins';
import { toolsPage } from './docs/tools-page';

async function generate(): Promise<void> {
  const tools = allTools();
  const files = {
    'docs/tools.md': toolsPage(tools),
    'docs/configuration.md': configurationPage(),
    'manifest.json': manifest(tools),
    ...pluginFiles(),
  };

  for (const [name, draft] of Object.entries(files)) {
    const filepath = join(packagePath(), name);
    const text = await format(draft, { ...(await resolveConfig(filepath)), filepath });
    if (!process.argv.includes('--check')) writeFileSync(filepath, text);
    else if (!existsSync(filepath) || readFileSync(filepath, 'utf8') !== text) {
      console.error(`${name} is out of date. Run: npm run docs`);
      process.exitCode = 1;
    }
  }
}

void generate();
