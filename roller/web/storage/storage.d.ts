/** What is stored under each kind of key. docs/guide/saved-data.md describes the records. */
interface StoredKinds {
  character: CharacterRecord;
  log: LogEntry;
  preference: { version: number; id: string; values: Values };
}

type Stored = StoredKinds[keyof StoredKinds];
