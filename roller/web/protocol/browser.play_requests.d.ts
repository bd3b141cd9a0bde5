// Made from roller.browser.play_requests by: python -m tools.protocol_types

interface ChangeReply {
  html?: string;
  outcome?: string | null;
  value?: number | null;
  entry?: LogEntry;
  waiting?: "dice" | "answer";
  seed?: number | null;
  save?: CharacterRecord;
  scene?: SceneRecord;
  remove?: string;
  forget?: string;
  added?: string;
  resets?: Array<string>;
  offers?: Array<string>;
  thrown?: boolean;
  errors?: Record<string, string>;
}

interface ChangeRequest {
  faces?: string;
  seed?: number | null;
  answers?: Array<number>;
  action: "undo" | "new" | "keep" | "replace" | "move" | "delete" | "add" | "edit" | "remove" | "scene";
  game?: string;
  id?: string | null;
  character?: CharacterRecord | null;
  scene?: SceneRecord | null;
  for_scene?: boolean;
  taken?: boolean;
  arriving?: unknown;
  version?: number;
  move?: string;
  settings?: Record<string, string>;
  group?: string;
  path?: string;
  value?: string;
  amends?: LogEntry | null;
  undo?: Undo;
}
