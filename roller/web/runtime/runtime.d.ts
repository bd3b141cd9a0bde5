/** Shapes that the page and the worker share. Each operation's own are generated into ../protocol/. */

type Values = Record<string, string>;

type Op = keyof Operations;
type PythonRequest<O extends Op = Op> = { [Name in O]: { op: Name } & Operations[Name]["request"] }[O];

/** Any operation may be refused, with a message for each field at fault. "" holds one that has no field. */
type FieldErrors = { errors?: Values };
type Reply<O extends Op> = Partial<Operations[O]["reply"]> & FieldErrors;

interface Download {
  path: string;
  size: number;
}

interface Runtime {
  engine: string;
  lock: object;
  wasm: Download;
  library: Download;
  roller: Download;
  games: Download;
  sheets: Download;
  workbench: Download;
}

/** The part of Pyodide that the worker uses. */
interface Pyodide {
  FS: { writeFile(path: string, content: Uint8Array): void };
  pyimport(name: "sys"): { path: { insert(at: number, path: string): void } };
  pyimport(name: "roller.browser.start"): {
    start(games: string): (request: string) => string;
    add_archive(path: string): void;
  };
}
