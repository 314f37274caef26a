import type { VNode } from 'preact';

interface Props {
  group: string;
  title: string;
  children: string;
  checked: boolean;
  onChoose: () => void;
}

/** A radio button with a second line. */
export function Option({ group, title, children, checked, onChoose }: Props): VNode {
  return (
    <label class="check">
      <input type="radio" name={group} checked={checked} onChange={onChoose} />
      <span>
        <bdi>{title}</bdi> <small dir="auto">{children}</small>
      </span>
    </label>
  );
}
