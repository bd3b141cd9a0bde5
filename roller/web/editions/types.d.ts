/** What a page asks of the service worker about encrypted editions. "open" comes with a link's key and kind. */
interface EditionOrder {
  action: "open" | "list" | "pause" | "resume" | "lock" | "check" | "update";
  key?: string;
  kind?: "gm" | "handout";
}

/** "changed": the site has a newer GM's edition. "outdated": no edition on the site has this key. */
type EditionStatus = "ok" | "changed" | "outdated" | "failed";

/** The editions on a device. The GM's is "paused" while the GM sees what players see, and "revoked" by a new key. */
interface EditionList {
  gm?: "open" | "paused" | "revoked";
  handouts: { title: string; home: string }[];
}

interface EditionReply extends EditionList {
  status: EditionStatus;
}

interface StoredKey {
  key: string;
  isPaused?: boolean;
}

interface Edition extends StoredKey {
  cipher: CryptoKey;
  manifestName: string;
  manifest: {
    kind: "gm" | "handout";
    title: string;
    home: string;
    /** Each path's encrypted name, its media type, and whether it is saved only once it is opened. */
    files: Record<string, [string, string, boolean]>;
  };
}

interface DeviceValues {
  editions: EditionList;
  /** The hashes of the pages as the reader last had them. */
  "seen-pages": { hashes: string[] };
}
