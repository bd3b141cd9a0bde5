/** Shapes that the page, the worker and Python agree on. */

// biome-ignore lint/suspicious/noExplicitAny: Python checks the shape of whatever it is sent
type Json = any;
type Values = Record<string, string>;

/** See roller/browser/ for each operation's fields. */
type Ask = { op: string } & Record<string, Json>;
type Reply = { html?: string; errors?: Values } & Record<string, Json>;

/** See docs/guide/saved-data.md. */
type Stored = { version: number; id: string } & Record<string, Json>;

interface Download {
  path: string;
  size: number;
}

interface Runtime {
  engine: string;
  lock: Json;
  wasm: Download;
  library: Download;
  roller: Download;
  workbench: Download;
}
