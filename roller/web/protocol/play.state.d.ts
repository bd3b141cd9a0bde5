// Made from roller.play.state by: python -m tools.protocol_types

interface StateChanges {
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
}
