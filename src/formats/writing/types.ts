export interface ExportedNote {
  noteType: string;
  /** The deck of its first card. */
  deck: string;
  tags: string[];
  fields: { name: string; html: string }[];
}
