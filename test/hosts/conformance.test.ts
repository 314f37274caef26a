import { launchHttp } from '../support/process';
import { installed, newPerson } from './support/person';

// The suite's other scenarios need its own example tools, or capabilities that we do not declare.
const SCENARIOS = [
  'server-initialize',
  'ping',
  'logging-set-level',
  'tools-list',
  'resources-list',
  'prompts-list',
  'dns-rebinding-protection',
];

let server: Awaited<ReturnType<typeof launchHttp>>;
beforeAll(async () => {
  server = await launchHttp();
});
afterAll(() => server.stop());

it.each(SCENARIOS)("passes MCP's conformance scenario %s", async (scenario) => {
  const suite = installed('conformance', 'node_modules', '.bin', 'conformance');
  const output = await newPerson().run(
    suite,
    'server',
    '--url',
    `${server.origin}/mcp`,
    '--scenario',
    scenario,
  );
  expect(output).toMatch(/Passed: ([1-9]\d*)\/\1, 0 failed/);
});
