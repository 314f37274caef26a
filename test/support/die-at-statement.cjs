// Preloaded into a server, which then dies as it is about to run the SQL that holds DIE_AT.
const { DefaultQueryExecutor } = require('kysely');

const { executeQuery } = DefaultQueryExecutor.prototype;
DefaultQueryExecutor.prototype.executeQuery = function (query, ...rest) {
  if (query.sql.includes(process.env.DIE_AT)) process.kill(process.pid, 'SIGKILL');
  return executeQuery.call(this, query, ...rest);
};
