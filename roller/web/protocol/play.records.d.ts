// Made from roller.play.records by: python -m tools.protocol_types

interface CharacterRecord {
  version: number;
  id: string;
  game: string;
  fields: Record<string, unknown>;
}

interface Guest {
  seat: string;
  sheet: CharacterRecord;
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
  private?: boolean;
  secret?: boolean;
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

interface Proposal {
  id: string;
  game: string;
  to: string;
  who: string;
  what: string;
  by: Record<string, number>;
  values: Record<string, unknown>;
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
  proposed_to?: Array<string>;
}
