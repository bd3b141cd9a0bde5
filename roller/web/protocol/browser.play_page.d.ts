// Made from roller.browser.play_page by: python -m tools.protocol_types

interface ChangeReply {
  html?: string;
  outcome?: string | null;
  value?: number | null;
  entry?: LogEntry;
  waiting?: "dice" | "answer";
  seed?: number | null;
  save?: CharacterRecord;
  remove?: string;
  added?: string;
  resets?: Array<string>;
}

interface ChangeRequest {
  game?: string;
  arriving?: unknown;
  character?: CharacterRecord | null;
  faces?: string;
  seed?: number | null;
  answers?: Array<number>;
  action: "undo" | "new" | "keep" | "replace" | "move" | "delete" | "add" | "edit" | "remove";
  id?: string | null;
  taken?: boolean;
  move?: string;
  settings?: Record<string, string>;
  group?: string;
  path?: string;
  value?: string;
  undo?: Undo;
}

interface OfferReply {
  html: string;
}

interface OfferRequest {
  game?: string;
  arriving?: unknown;
  character?: CharacterRecord | null;
}

interface Operations {
  "sheet": { request: SheetRequest; reply: SheetReply };
  "offer": { request: OfferRequest; reply: OfferReply };
  "change": { request: ChangeRequest; reply: ChangeReply };
}

interface SheetReply {
  parts: Record<string, string>;
  character: CharacterRecord;
  stored: boolean;
  unreadable: number;
  errors: Record<string, string>;
}

interface SheetRequest {
  game: string;
  characters: Array<CharacterRecord>;
  selected: string;
  settings: Record<string, string>;
  rules: string;
}
