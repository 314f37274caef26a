import { execFileSync } from 'node:child_process';

/** The resident memory of a process and its children, in MiB. It needs `ps`, so not Windows. */
export function residentMib(pid: number): number {
  const processes = execFileSync('ps', ['-A', '-o', 'pid=,ppid=,rss='], { encoding: 'utf8' })
    .trim()
    .split('\n')
    .map((line) => line.trim().split(/\s+/).map(Number));
  const family = processes.filter(([own, parent]) => own === pid || parent === pid);
  return Math.round(family.reduce((sum, [, , kib]) => sum + kib!, 0) / 1024);
}
