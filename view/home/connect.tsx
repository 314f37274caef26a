import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { Button } from '../screens/parts';
import type { PageProps } from './page';
import { Heading } from './parts';

export function Connect({ go }: PageProps): VNode {
  const address = new URL('mcp', location.href).href;
  return (
    <>
      <Heading onBack={() => go('')}>Connect an assistant</Heading>
      <section class="page connect">
        <p>
          An assistant works with the same cards as this page. Ask it “Make me ten cards about volcanoes” or
          “Quiz me”.
        </p>
        <h2>Claude Desktop, Claude Code, Cursor, Cline, Zed, VS Code</h2>
        <p class="quiet">
          On the computer that runs ankimcp, run these in its folder, then restart the assistant. For the
          others, end with claude-code, cursor, cline, zed or vscode.
        </p>
        <Copyable text={'npm run install:local\nankimcp setup claude-desktop'} />
        <h2>Any assistant that takes an address</h2>
        <p class="quiet">Add this as an MCP server. It works while ankimcp is running.</p>
        <Copyable text={address} />
        <h2>ChatGPT and Claude.ai</h2>
        <p class="quiet">
          They run on the web, so they reach your computer only through a tunnel. The page docs/remote.md, in
          ankimcp’s folder, has the steps.
        </p>
      </section>
    </>
  );
}

function Copyable({ text }: { text: string }): VNode {
  const [label, setLabel] = useState('Copy');
  const copy = (): void =>
    void navigator.clipboard.writeText(text).then(
      () => setLabel('Copied'),
      () => setLabel('Select it'),
    );
  // A page that is neither local nor https gets no clipboard.
  return (
    <div class="copyable">
      <pre>{text}</pre>
      {isSecureContext && <Button onPress={copy}>{label}</Button>}
    </div>
  );
}
