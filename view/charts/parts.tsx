import type { ComponentChildren, VNode } from 'preact';
import { inPlainWords } from '../app/plain-words';

interface SectionProps {
  title: string;
  subtitle?: ComponentChildren;
  children: ComponentChildren;
}

export function Section({ title, subtitle, children }: SectionProps): VNode {
  return (
    <section class="report" aria-label={title}>
      <div>
        <h2>{title}</h2>
        <p class="quiet">{subtitle}</p>
      </div>
      {children}
    </section>
  );
}

export type Figure = [value: string, label: string, aside?: string];

export function Figures({ of }: { of: (Figure | false)[] }): VNode {
  return (
    <div class="key-figures">
      {of
        .filter((each) => each !== false)
        .map(([value, label, aside]) => (
          <p key={label}>
            <b>{value}</b> {label} {aside && <small>{aside}</small>}
          </p>
        ))}
    </div>
  );
}

/** What the server says of its figures, such as that they rest on little history. */
export function Caveats({ text = '' }: { text?: string }): VNode | null {
  const plain = inPlainWords(text, '');
  return plain ? <p class="caveats">{plain}</p> : null;
}
