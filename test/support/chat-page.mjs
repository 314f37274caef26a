/* global window, document */
// The page of a chat that shows one MCP App, on the protocol's own host library. chat.ts bundles it.
import { AppBridge, PostMessageTransport } from '@modelcontextprotocol/ext-apps/app-bridge';

window.showApp = async ({ hostContext, input, result }) => {
  const frame = document.querySelector('iframe');
  const capabilities = { serverTools: {}, message: { text: {} }, updateModelContext: { text: {} } };
  const bridge = new AppBridge(null, { name: 'test-chat', version: '1.0.0' }, capabilities, { hostContext });
  bridge.oncalltool = (params) => window.callTool(params);
  bridge.onmessage = (params) => window.toModel('messages', params);
  bridge.onupdatemodelcontext = (params) => window.toModel('contexts', params);
  bridge.onsizechange = ({ height }) => (frame.style.height = `${height}px`);
  bridge.onrequestdisplaymode = async ({ mode }) => {
    await bridge.sendHostContextChange({ displayMode: mode });
    return { mode };
  };
  bridge.oninitialized = async () => {
    await bridge.sendToolInput({ arguments: input });
    await bridge.sendToolResult(result);
  };
  window.changeContext = (changes) => bridge.sendHostContextChange(changes);
  await bridge.connect(new PostMessageTransport(frame.contentWindow, frame.contentWindow));
  frame.src = '/app';
};
