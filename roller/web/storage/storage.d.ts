/** What is stored under each kind of key. docs/guide/saved-data.md describes the records. */
interface StoredKinds {
  character: CharacterRecord;
  /** `applied` has the number of the last request from each tab, and from each player at a live table. */
  scene: SceneRecord & { applied?: Record<string, number> };
  note: { version: number; id: string; text: string };
  /** `order` stands in for `time` when the log already held a later date. A `dropped` one never reached the scene. */
  log: LogEntry & { order?: number; dropped?: boolean };
  preference: { version: number; id: string; values: Values };
}

type Fields = Record<string, unknown>;

/**
 * By path: its value before and after, where null is none.
 * A number then has its minimum, its maximum and, in an undo, `UNDO_MARK`.
 */
type SceneChanges = Record<string, unknown[]>;

/** A player's says which `game` it is for, and which log `entry` tells of it. */
interface SceneRequest {
  number: number;
  changes: SceneChanges;
  game?: string;
  entry?: string;
}

type Stored = StoredKinds[keyof StoredKinds];

/** What stays on this device, out of every export. */
interface DeviceValues {
  channel: { address: string; name: string; private?: boolean; dead: boolean; notBefore: number };
  /**
   * The changes that this device offers to characters. The `shared` ones are for a live table's players, and the `secret`
   * ones come from a secret roll.
   */
  proposals: { offered: (Proposal & { shared?: boolean; secret?: boolean })[] };
  /** The games whose sheet only the GM's edition has. */
  "secret-games:gm-edition": { games: string[] };
  exported: { time: number; changes: number; reminded: number };
  [post: `post:${string}`]: Post;
}

/** A message for the group's channel. One that was `tried` may have arrived, so only the player sends it again. */
interface Post {
  content: string;
  time: number;
  state: "private" | "waiting" | "tried" | "refused" | "sent";
}
