// Preloaded into a server, which then dies as it is about to send the SQL that holds DIE_AT.
import { Socket } from 'node:net';

function dieAt(prototype, method) {
  const original = prototype[method];
  prototype[method] = function (text, ...rest) {
    if (String(text).includes(process.env.DIE_AT)) process.kill(process.pid, 'SIGKILL');
    return original.call(this, text, ...rest);
  };
}

const Sqlite =
  process.getBuiltinModule('node:sqlite')?.DatabaseSync ?? (await import('better-sqlite3')).default;
dieAt(Sqlite.prototype, 'prepare');
dieAt(Socket.prototype, 'write');
