// Made from roller.browser.play_changes by: python -m tools.protocol_types

interface ChangeReply {
  save?: CharacterRecord;
  migrated?: Array<CharacterRecord>;
  scene?: Record<string, Array<unknown>>;
  remove?: string;
  entry?: LogEntry;
  forget?: string;
  news?: string;
  added?: string;
  errors?: Record<string, string>;
  proposals?: Array<Proposal>;
  html?: string;
  outcome?: string | null;
  value?: number | null;
  waiting?: "dice" | "answer";
  seed?: number | null;
  resets?: Array<string>;
  offers?: Array<string>;
  aiming?: boolean;
  thrown?: boolean;
}

interface ChangeRequest {
  action: "move" | "roll" | "new" | "delete" | "keep" | "replace" | "hand-over" | "turn" | "start-fight" | "end-fight" | "remove-fallen" | "cards" | "undo" | "add" | "edit" | "remove" | "scene" | "accept" | "dismiss";
  game?: string;
  id?: string | null;
  character?: CharacterRecord | null;
  others?: Array<CharacterRecord>;
  scene?: SceneRecord | null;
  for_scene?: boolean;
  taken?: boolean;
  arriving?: unknown;
  move?: string;
  settings?: Record<string, string>;
  group?: string;
  from_book?: BookEntry;
  count?: number;
  path?: string;
  value?: string;
  amends?: LogEntry | null;
  undo?: Undo;
  turn?: Array<unknown>;
  guests?: Array<Guest>;
  characters?: Array<CharacterRecord>;
  set_by_gm?: Record<string, string>;
  proposals?: Array<Proposal>;
  proposal?: string;
  secret?: boolean;
  faces?: string;
  seed?: number | null;
  answers?: Array<number>;
}

interface Operations {
  "change": { request: ChangeRequest; reply: ChangeReply };
}
