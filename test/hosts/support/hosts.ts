import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { ClientName } from '../../../src/commands/setup/client-names';
import { type Script, startModel, type Step } from './model';
import { installed, type Person } from './person';

/** How each host is kept from the network and pointed at the stand-in, and how it names our tools. */
export interface Host {
  client: ClientName;
  program(): string;
  /** Its settings, before `ankimcp setup` adds to them. */
  prepare(person: Person): void;
  /** Gives the arguments that run one turn with this model. */
  turn(person: Person, model: string, prompt: string): string[] | Promise<string[]>;
  call(tool: string, args?: object): Step;
  /** What the model must call last. */
  ending?: Step;
}

const bin = (folder: string, name: string) => () => installed(folder, 'node_modules', '.bin', name);
const named =
  (prefix: string) =>
  (tool: string, args = {}) => ({ name: prefix + tool, args });
const turnOn = (person: Person, ...names: string[]) => names.forEach((name) => (person.env[name] = '1'));

/** On a busy machine, Claude Code and Codex would begin before the server is up. */
const START_UP_MS = 30_000;

export const claudeCode: Host = {
  client: 'claude-code',
  program: bin('claude-code', 'claude'),
  prepare(person) {
    turnOn(
      person,
      'CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC',
      'DISABLE_TELEMETRY',
      'DISABLE_AUTOUPDATER',
      'DISABLE_ERROR_REPORTING',
    );
    Object.assign(person.env, { ANTHROPIC_API_KEY: 'made-up', ENABLE_TOOL_SEARCH: 'false' });
    person.env.CLAUDE_CODE_MCP_STARTUP_WAIT_MS = String(START_UP_MS);
  },
  turn(person, model, prompt) {
    person.env.ANTHROPIC_BASE_URL = model;
    return [
      '-p',
      prompt,
      '--permission-mode',
      'manual',
      '--allowedTools',
      'mcp__ankimcp',
      'mcp__plugin_ankimcp_ankimcp',
    ];
  },
  call: named('mcp__ankimcp__'),
};

const CODEX_SETTINGS = `model_provider = "standin"
check_for_update_on_startup = false
mcp_optional_startup_grace_ms = ${START_UP_MS}


[analytics]
enabled = false

[feedback]
enabled = false

[features]
plugins = false
apps = false
daemon_updates = false

[model_providers.standin]
name = "Stand-in"
base_url = "http://127.0.0.1:1/v1"
env_key = "STANDIN_KEY"
wire_api = "responses"
`;

export const codexInCodeMode: Host = {
  client: 'codex',
  program: bin('codex', 'codex'),
  prepare(person) {
    person.env.STANDIN_KEY = 'made-up';
    person.write('.codex/config.toml', CODEX_SETTINGS);
  },
  turn(person, model, prompt) {
    // It would ask before each write, and on a busy machine begin without us.
    const file = join(person.home, '.codex', 'config.toml');
    const own = '$&\nrequired = true\ndefault_tools_approval_mode = "approve"';
    const settings = readFileSync(file, 'utf8').replace(/http:\/\/127[\d.:]+/, model);
    writeFileSync(
      file,
      settings.includes('required') ? settings : settings.replace('[mcp_servers.ankimcp]', own),
    );
    return ['exec', '--skip-git-repo-check', prompt];
  },
  call: (tool, args = {}) => ({
    ...{ name: tool, args },
    script: `const { content } = await tools.mcp__ankimcp__${tool}(${JSON.stringify(args)});
for (const block of content) block.type === 'image' ? image(block) : text(block.text);`,
  }),
};

export const codex: Host = {
  ...codexInCodeMode,
  turn: async (...given) => [...(await codexInCodeMode.turn(...given)), '-m', 'gpt-5.5'],
  call: (name, args = {}) => ({ name, args, namespace: 'mcp__ankimcp' }),
};

export const gemini: Host = {
  client: 'gemini',
  program: bin('gemini', 'gemini'),
  prepare(person) {
    Object.assign(person.env, { GEMINI_API_KEY: 'made-up', GEMINI_CLI_TRUST_WORKSPACE: 'true' });
    person.write('.gemini/settings.json', {
      security: { auth: { selectedType: 'gemini-api-key' } },
      general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
      privacy: { usageStatisticsEnabled: false },
      telemetry: { enabled: false },
    });
  },
  turn(person, model, prompt) {
    person.env.GOOGLE_GEMINI_BASE_URL = model;
    return ['-y', '-m', 'gemini-3.8-flash', '-p', prompt];
  },
  // It offers the model this argument on every tool.
  call: (tool, args = {}) => named('mcp_ankimcp_')(tool, { ...args, wait_for_previous: true }),
};

export const opencode: Host = {
  client: 'opencode',
  program: bin('opencode', 'opencode'),
  prepare(person) {
    turnOn(
      person,
      ...['AUTOUPDATE', 'MODELS_FETCH', 'DEFAULT_PLUGINS', 'LSP_DOWNLOAD'].map(
        (name) => `OPENCODE_DISABLE_${name}`,
      ),
    );
    person.env.npm_config_offline = 'true';
    const provider = { anthropic: { options: { baseURL: '{env:STANDIN_URL}', apiKey: 'made-up' } } };
    person.write('.config/opencode/opencode.json', { autoupdate: false, share: 'disabled', provider });
  },
  turn(person, model, prompt) {
    person.env.STANDIN_URL = `${model}/v1`;
    return ['run', '-m', 'anthropic/claude-sonnet-4-5', prompt];
  },
  call: named('ankimcp_'),
};

export const cline: Host = {
  client: 'cline',
  program: () => installed('cline', 'node_modules', 'cline', 'bin', 'cline'),
  prepare: (person) => turnOn(person, 'CLINE_NO_AUTO_UPDATE'),
  // Only now does its folder come to be, so `setup` has had to do without it.
  async turn(person, model, prompt) {
    person.write('.cline/data/settings/global-settings.json', {
      telemetryOptOut: true,
      autoUpdateEnabled: false,
    });
    await person.run(
      this.program(),
      'auth',
      '-p',
      'openai-compatible',
      '-k',
      'made-up',
      '-m',
      'gpt-4o',
      '-b',
      `${model}/v1`,
    );
    return [prompt];
  },
  call: named('ankimcp__'),
  ending: { name: 'submit_and_exit', args: { summary: 'The script has come to its end.', verified: true } },
};

/** Runs one turn of the host, and gives the requests that it made of the model. */
export async function converse(
  host: Host,
  person: Person,
  prompt: string,
  script: () => Script = function* () {},
) {
  let isFinished = false;
  const model = await startModel(
    (function* () {
      yield* script();
      isFinished = true;
      if (host.ending) yield host.ending;
    })(),
  );
  const output = await person
    .run(host.program(), ...(await host.turn(person, model.url, prompt)))
    .finally(model.stop);
  if (!isFinished) throw new Error(`The host stopped before the script did:\n${output.slice(-3000)}`);
  return model.requests;
}
