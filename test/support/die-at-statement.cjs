// Preloaded into a server, which then dies as it is about to send the SQL that holds DIE_AT.
const { Socket } = require('node:net');

function dieAt(prototype, method) {
  const original = prototype[method];
  prototype[method] = function (text, ...rest) {
    if (String(text).includes(process.env.DIE_AT)) process.kill(process.pid, 'SIGKILL');
    return original.call(this, text, ...rest);
  };
}

dieAt(Socket.prototype, 'write');
dieAt((process.getBuiltinModule('node:sqlite')?.DatabaseSync ?? require('better-sqlite3')).prototype, 'prepare');
