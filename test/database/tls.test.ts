import { describeCluster, queryPostgres, startCluster } from '../support/postgres';
import { startTestServer } from '../support/server';

describeCluster('a Postgres server with a certificate of its own making', () => {
  let cluster: Awaited<ReturnType<typeof startCluster>>;
  beforeAll(async () => (cluster = await startCluster({ tls: true })));
  afterAll(() => cluster.remove());

  /** How the store's connections look to the server, or why there are none. */
  async function connecting(options: string) {
    const name = `t${Math.random()}`;
    const url = `${cluster.url}?application_name=${name}&${options.replace('CERT', cluster.certificate)}`;
    const t = await startTestServer({ SRS_DATABASE_URL: url });
    try {
      const { isError, content } = await t.raw('stats');
      if (isError) return content[0].text;
      const sql =
        'select distinct ssl from pg_stat_ssl join pg_stat_activity using (pid) where application_name = $1';
      return (await queryPostgres(cluster.url, sql, [name])).map(({ ssl }) => (ssl ? 'TLS' : 'plain')).join();
    } finally {
      await t.stop();
    }
  }

  test.each([
    ['', /^TLS$/],
    ['sslmode=require', /^TLS$/],
    ['sslmode=no-verify', /^TLS$/],
    ['sslmode=disable', /^plain$/],
    ['sslmode=allow', /^plain$/],
    ['sslmode=verify-ca&sslrootcert=CERT', /^TLS$/],
    ['sslmode=verify-full&sslrootcert=CERT', /does not match certificate.*sslmode/],
    ['sslmode=verify-full', /self-signed certificate.*sslrootcert/],
    ['sslrootcert=system', /self-signed certificate.*sslrootcert/],
  ])('is treated as psql treats it, given "%s"', async (options, outcome) => {
    expect(await connecting(options)).toMatch(outcome);
  });
});
