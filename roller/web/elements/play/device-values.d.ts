/** What the play pages and the GM's screens keep on the device, out of every export. */
interface DeviceValues {
  /** By game: the settings that have been changed, such as the difficulty. */
  [settings: `settings:${string}`]: Values;
  /** By page: its cached render, with the records that it was made `of`. */
  [drawn: `drawn:${string}`]: { of: string; parts: Values; editing: string[] };
  /** By the stand-in that a row has for it: the address of a secret entry. */
  [standIn: `secret:${string}`]: { address: string };
  /** By game and character: what was typed in its fields before Python had started. */
  [typed: `typed:${string}`]: Values;
  /** By character: when its last imported link was copied, the `fields` after the import, and if it is only a `card`. */
  [linked: `linked:${string}`]: { copied: number; fields?: Fields; card?: boolean };
  /** By character: a roll that waits for an answer, or that offers moves. `taken` is the entry of the one chosen. */
  [unfinished: `unfinished:${string}`]: { request: PythonRequest<"change">; reply: Reply<"change">; taken?: string };
}
