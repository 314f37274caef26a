export function EditTool(_: { source: string; card: number; onSaved: () => void }): null {
  return null;
}
