import { useSignal } from '@preact/signals';
import type { VNode } from 'preact';
import { go } from '../app/address';
import { Button } from '../parts/buttons';
import { Heading } from '../parts/frame';

export function Connect(): VNode {
  const address = new URL('mcp', location.href).href;
  return (
    <>
      <Heading title="Connect an assistant" onBack={() => go('/')} />
      <section class="page connect">
        <p>
          An assistant works with the same cards as this page. Ask it “Make me ten cards about volcanoes” or
          “Quiz me”.
        </p>
        <h2>Claude, Codex, Gemini CLI, opencode, Cursor, Cline, Zed, VS Code</h2>
        <p class="quiet">
          On the computer that runs ankimcp, run these in its folder, then restart the assistant. For the
          others, end with claude-code, codex, gemini, opencode, cursor, cline, zed or vscode.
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
  const label = useSignal('Copy');
  const copy = (): void =>
    void navigator.clipboard.writeText(text).then(
      () => (label.value = 'Copied'),
      () => (label.value = 'Select it'),
    );
  // A page that is neither local nor https gets no clipboard.
  return (
    <div class="copyable">
      <pre>{text}</pre>
      {isSecureContext && <Button onPress={copy}>{label}</Button>}
    </div>
  );
}
