// Made from roller.play.records by: python -m tools.protocol_types

interface CharacterRecord {
  version: number;
  id: string;
  game: string;
  fields: Record<string, unknown>;
}

interface LogEntry {
  version: number;
  id: string;
  time: number;
  game: string;
  who: string;
  what: string;
  verdict: string;
  lines: Array<string>;
  dice: Array<LoggedDie>;
  typed: boolean;
  again: Record<string, unknown> | null;
  against: string;
  undo: Undo | null;
  undone: boolean;
  luck?: Luck;
}

interface LoggedDie {
  die: string;
  face: number;
  kept: boolean;
}

interface Luck {
  chance: number;
  won: boolean;
}

interface SceneRecord {
  version: number;
  id: string;
  fields: Record<string, unknown>;
}

interface Undo {
  character: string;
  game: string;
  changes: Record<string, Array<unknown>>;
  scene?: Record<string, Array<unknown>>;
  seat?: string;
}
