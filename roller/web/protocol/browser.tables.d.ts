// Made from roller.browser.tables by: python -m tools.protocol_types

interface DeckReply {
  dealt: Array<number>;
  left: number;
}

interface Operations {
  "table": { request: TableRequest; reply: TableReply };
}

interface TableReply {
  html?: string;
  outcome?: string | null;
  value?: number | null;
  entry?: LogEntry;
  waiting?: "dice" | "answer";
  seed?: number | null;
  marks?: Array<Array<Array<number>>>;
  decks?: Record<string, DeckReply>;
  secret?: boolean;
  needs?: string;
}

interface TableRequest {
  faces?: string;
  seed?: number | null;
  answers?: Array<number>;
  table: string;
  tables?: Record<string, string>;
  inputs?: Record<string, string>;
  decks?: Record<string, Array<number>>;
  inline?: boolean;
  times?: string;
  column?: string;
}
