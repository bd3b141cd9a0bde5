/** What the play pages and the GM's screens keep on the device, out of every export. */
interface DeviceValues {
  /** By game: the settings that have been changed, such as the difficulty. */
  [settings: `settings:${string}`]: Values;
  /** By page: its last drawing, with the records that it was made `of`. */
  [drawn: `drawn:${string}`]: { of: string; parts: Values; editing: string[] };
  /** By character: a roll that waits for an answer, or that offers moves. `taken` is the entry of the one chosen. */
  [unfinished: `unfinished:${string}`]: { request: Ask<"change">; reply: Reply<"change">; taken?: string };
}
