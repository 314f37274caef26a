/* global window, document */
// The page of a chat that shows one MCP App, on the protocol's own host library. chat.ts bundles it.
import { AppBridge, PostMessageTransport } from '@modelcontextprotocol/ext-apps/app-bridge';

window.showApp = async ({ hostContext, input, result, messages }) => {
  const frame = document.querySelector('iframe');
  const capabilities = { serverTools: {}, updateModelContext: { text: {} } };
  if (messages === 'declared') capabilities.message = { text: {} };
  const bridge = new AppBridge(null, { name: 'test-chat', version: '1.0.0' }, capabilities, { hostContext });
  bridge.oncalltool = (params) => window.callTool(params);
  if (messages !== 'refused') bridge.onmessage = (params) => window.toModel('messages', params);
  bridge.onupdatemodelcontext = (params) => window.toModel('contexts', params);
  bridge.onsizechange = ({ height }) => (frame.style.height = `${height}px`);
  bridge.onrequestdisplaymode = async ({ mode }) => {
    await bridge.sendHostContextChange({ displayMode: mode });
    return { mode };
  };
  bridge.oninitialized = async () => {
    await bridge.sendToolInput({ arguments: input });
    if (result) await bridge.sendToolResult(result);
  };
  window.changeContext = (changes) => bridge.sendHostContextChange(changes);
  await bridge.connect(new PostMessageTransport(frame.contentWindow, frame.contentWindow));
  frame.src = '/app';
};
