// Stands in for Copilot Chat and its model. A message is a tool's name and its arguments as JSON.
// The MCP client, the approvals and the frame of a view are VS Code's own.
const { appendFileSync } = require('node:fs');
const { chat, lm } = require('vscode');

const MODEL = {
  id: 'standin',
  name: 'Stand-in',
  family: 'standin',
  version: '1',
  isDefault: true,
  isUserSelectable: true,
};

exports.activate = () => {
  // The log comes to be once VS Code has our tools.
  setInterval(
    () =>
      lm.tools.some(({ name }) => name.startsWith('mcp_ankimcp')) &&
      appendFileSync(process.env.STANDIN_LOG, ''),
    200,
  );
  lm.registerLanguageModelChatProvider('copilot', {
    provideLanguageModelChatInformation: () => [
      { ...MODEL, maxInputTokens: 1e6, maxOutputTokens: 1e3, capabilities: { toolCalling: true } },
    ],
    provideLanguageModelChatResponse: async () => undefined,
    provideTokenCount: async () => 1,
  });
  chat.createChatParticipant('test.standin', async ({ prompt, toolInvocationToken }, _context, stream) => {
    const [, tool, input] = /^(\w+) (.*)$/s.exec(prompt);
    const { content } = await lm.invokeTool(`mcp_ankimcp_${tool}`, {
      input: JSON.parse(input),
      toolInvocationToken,
    });
    const seen = content.map((part) => part.value ?? part.mimeType);
    appendFileSync(process.env.STANDIN_LOG, `${JSON.stringify(seen)}\n`);
    stream.markdown(`Called ${tool}.`);
  });
};
