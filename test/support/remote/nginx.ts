import { spawn } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { eventually } from '../anki';
import { exited } from '../anki/machine';
import { root, tempFolder } from '../folders';
import { findProgram } from './programs';

export const nginx = findProgram('nginx');

/** nginx as docs/relay.md sets it up, less TLS, in front of the relays on these ports. */
export async function startNginx(port: number, relayPorts: number[]) {
  const recipe = /```nginx\n([^]*?)```/.exec(readFileSync(join(root, 'docs', 'relay.md'), 'utf8'))![1]!;
  const servers = relayPorts.map((relay) => `server 127.0.0.1:${relay};`).join(' ');
  const site = recipe
    .replace(/upstream relays \{[^}]*\}/, `upstream relays { ${servers} }`)
    .replace('listen 443 ssl', `listen 127.0.0.1:${port}`)
    .replace(/ssl_certificate.*/g, '');
  const paths = ['client_body', 'proxy', 'fastcgi', 'uwsgi', 'scgi'].map((use) => `${use}_temp_path ${use};`);

  const folder = tempFolder();
  writeFileSync(
    join(folder, 'nginx.conf'),
    `daemon off; master_process off; pid nginx.pid; error_log error.log; events {}
    http { log_format relay '$upstream_addr $request'; access_log access.log relay; ${paths.join(' ')} ${site} }`,
  );
  const child = spawn(nginx!, ['-p', folder, '-c', 'nginx.conf'], { stdio: 'ignore' });
  await eventually(() => fetch(`http://127.0.0.1:${port}`));
  return {
    /** A line for each request, which starts with the address of the relay that got it. */
    log: () => readFileSync(join(folder, 'access.log'), 'utf8'),
    stop() {
      child.kill('SIGKILL');
      return exited(child);
    },
  };
}
