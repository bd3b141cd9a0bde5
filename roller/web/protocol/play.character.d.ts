// Made from roller.play.character by: python -m tools.protocol_types

interface BookEntry {
  name: string;
  address: string;
  fields: Record<string, string>;
  secret?: boolean;
}
