/** The live table's device values. They are never exported. */
interface DeviceValues {
  table: LiveTable;
  /** The `text` of this device's last snapshot, its `counter`, and the number of its last request. */
  "table-mine": { counter: number; numbered: number; text: string };
  /** By source: the last that was received from each of the others. */
  [seat: `table-seat:${string}`]: Seat;
  /** A player's view of the scene, and the last of their requests that is in it. */
  "table-scene": { game: string; fields: Fields; applied: number };
  /** A player's change to the scene, until the GM has it. It is numbered when it first goes out. */
  [request: `table-request:${string}`]: Omit<SceneRequest, "number"> & { number?: number };
  /** By log entry: a roll made at the table, when it last `changed`, and when a relay took it. */
  [roll: `table-roll:${string}`]: { changed: number; private?: boolean; sent?: number };
  /** The others' rolls, newest first. They stay after the table has ended. */
  "heard-log": { entries: StoredKinds["log"][] };
  /** What the GM sets: on their device as they set it, and on a player's as it was received. */
  "table-gm": GmSettings;
  /** The ids of the GM's calls that have been answered or dismissed, and the keys of the handouts that have arrived. */
  "table-answered": Values;
  "table-link": { state: ConnectionState; reason?: string };
  /** The name that a player typed on joining a table of this `game`, and the games whose character has been given it. */
  "table-name": { name: string; game: string; givenIn: string[] };
  /** By the key that it had there: this device's last snapshot for a table that it left, until a relay takes it. */
  [farewell: `farewell:${string}`]: { table: LiveTable; snapshot: Snapshot; time: number };
  /** Milliseconds to add to this device's clock to get the site's. */
  "table-clock": { behind: number };
  privacy: { on: boolean };
}

/** What a table's link carries. `secret` and `gm` are in hexadecimal, and `page` is the play page that it opens. */
interface Invitation {
  secret: string;
  gm: string;
  game: string;
  page: string;
  relays: string[];
}

/** `key` signs for this device, and `me` is its public half. */
interface LiveTable extends Invitation {
  key: string;
  me: string;
  /** On the GM's device: the games that this table played before. */
  earlierGames?: string[];
}

type ConnectionState = "live" | "catching up" | "offline" | "too large" | "full";

/** The GM asks for a `move`, perhaps of one player, or shows the page at an `address`. */
interface GmPrompt {
  id: string;
  time: number;
  text: string;
  move?: string;
  to?: string;
  address?: string;
}

/** `removed` and `refused` are seats: those that the GM took away, and those that a full table had no room for. */
interface GmSettings {
  removed?: string[];
  refused?: string[];
  /** The log entries whose change to the scene could not be made. */
  dropped?: string[];
  /** The keys of the handouts that have been given. */
  handouts?: string[];
  difficulty?: Difficulty;
  turn?: WhoseTurn;
  calls?: GmPrompt[];
}

/** Everything that one device shares. Only the GM's has a `scene` and a `gm`, and only a player's `sheet` and `requests`. */
interface Snapshot {
  protocol: number;
  version: number;
  counter: number;
  edition: string;
  rolls: StoredKinds["log"][];
  requests: SceneRequest[];
  sheet?: CharacterRecord;
  scene?: { fields: Fields; applied: Record<string, number> };
  gm?: GmSettings;
  proposals?: Proposal[];
  /** From the GM: the game that is being played, and its play page's address within the site. */
  playing?: { game: string; page: string };
  /** From a player who found the table full. It makes their next snapshot a new one once there is room. */
  refused?: boolean;
  left?: boolean;
}

/** A snapshot as it is kept. One from a `newer` site cannot be read. Its `event` can repair a relay. */
interface Seat extends Partial<Snapshot> {
  counter: number;
  newer?: boolean;
  /** It was freed for another device, and holds only its counter, so that a late snapshot cannot bring it back. */
  freed?: boolean;
  /** When its snapshot was made, by the site's clock. */
  heard?: number;
  name?: string;
  event?: NostrEvent;
}

interface NostrEvent {
  id: string;
  pubkey: string;
  created_at: number;
  kind: number;
  tags: string[][];
  content: string;
  sig: string;
}
