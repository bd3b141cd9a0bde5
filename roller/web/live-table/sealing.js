/** A snapshot as a Nostr event (NIP-01), which only those with the table's secret can read and nobody can forge. */
import { fromBase64, toBase64 } from "../page/base64.js";
import { etc, schnorr } from "./noble/secp256k1.js";

/** Addressable, so a relay keeps only each device's last. Some keep the usual 30078 for its author alone. */
export const KIND = 31_877;
/** Characters of an event's content, which leaves the whole of it under the 64 KiB that relays commonly take. */
export const LARGEST_SEALED = 64_000;
export const LARGEST_OPENED = 250_000;

const EXPIRES_AFTER = 30 * 24 * 3600; // seconds, by NIP-40
const NONCE = 12;

/** @param {string} text */
const utf8 = (text) => new TextEncoder().encode(text);

/** @param {Uint8Array<ArrayBuffer>} bytes A Blob would take them to another process and back. */
const streamOf = (bytes) =>
  new ReadableStream({
    start(stream) {
      stream.enqueue(bytes);
      stream.close();
    },
  });

export const newSecret = () => etc.bytesToHex(crypto.getRandomValues(new Uint8Array(32)));

export function newKeys() {
  const { secretKey, publicKey } = schnorr.keygen();
  return { key: etc.bytesToHex(secretKey), me: etc.bytesToHex(publicKey) };
}

export class Sealer {
  /** @param {LiveTable} table */
  static async for(table) {
    const secret = new Uint8Array(etc.hexToBytes(table.secret));
    const root = await crypto.subtle.importKey("raw", secret, "HKDF", false, ["deriveKey", "deriveBits"]);
    /** @param {string} use */
    const hkdf = (use) => ({ name: "HKDF", hash: "SHA-256", salt: utf8("roller table"), info: utf8(use) });
    const aes = { name: "AES-GCM", length: 256 };
    const cipher = await crypto.subtle.deriveKey(hkdf("cipher"), root, aes, false, ["encrypt", "decrypt"]);
    const topic = etc.bytesToHex(new Uint8Array(await crypto.subtle.deriveBits(hkdf("topic"), root, 256)));
    return new Sealer(table, cipher, topic);
  }

  /**
   * @param {LiveTable} table
   * @param {CryptoKey} cipher
   * @param {string} topic What relays know the table by.
   */
  constructor(table, cipher, topic) {
    this.table = table;
    this.cipher = cipher;
    this.topic = topic;
  }

  /**
   * It is bound to its author, so nobody can sign another's snapshot as their own and make its hits count again.
   * @param {string} text
   */
  async seal(text) {
    const iv = crypto.getRandomValues(new Uint8Array(NONCE));
    const small = await new Response(streamOf(utf8(text)).pipeThrough(new CompressionStream("deflate"))).arrayBuffer();
    const sealed = await crypto.subtle.encrypt(
      { name: "AES-GCM", iv, additionalData: utf8(this.table.me) },
      this.cipher,
      small,
    );
    return toBase64(etc.concatBytes(iv, new Uint8Array(sealed)));
  }

  /**
   * @param {string} content
   * @param {number} created_at In seconds.
   * @returns {Promise<NostrEvent>}
   */
  async sign(content, created_at) {
    const tags = [
      ["d", this.topic],
      ["expiration", String(created_at + EXPIRES_AFTER)],
    ];
    const event = { pubkey: this.table.me, created_at, kind: KIND, tags, content };
    const id = await idOf(event);
    const sig = await schnorr.signAsync(id, etc.hexToBytes(this.table.key));
    return { ...event, id: etc.bytesToHex(id), sig: etc.bytesToHex(sig) };
  }

  /**
   * A relay is trusted with nothing. The cheap checks come first, so a stranger's flood costs little.
   * @param {NostrEvent} event
   * @returns {Promise<string>} Throws for one that is damaged, forged, too large or another table's.
   */
  async open(event) {
    const { pubkey, content, sig } = event;
    if (!/^[0-9a-f]{64}$/.test(pubkey) || content.length > LARGEST_SEALED) throw new Error("It is malformed.");
    const bytes = fromBase64(content);
    const method = { name: "AES-GCM", iv: bytes.slice(0, NONCE), additionalData: utf8(pubkey) };
    const small = await crypto.subtle.decrypt(method, this.cipher, bytes.slice(NONCE));
    const id = await idOf(event);
    const isSigned = await schnorr.verifyAsync(etc.hexToBytes(sig), id, etc.hexToBytes(pubkey));
    if (!isSigned || etc.bytesToHex(id) !== event.id) throw new Error("It is forged.");
    let size = 0;
    const limit = new TransformStream({
      transform(chunk, next) {
        size += chunk.length;
        if (size > LARGEST_OPENED) throw new Error("It is too large.");
        next.enqueue(chunk);
      },
    });
    return new Response(
      streamOf(new Uint8Array(small)).pipeThrough(new DecompressionStream("deflate")).pipeThrough(limit),
    ).text();
  }
}

/** @param {Omit<NostrEvent, "id" | "sig">} event */
async function idOf({ pubkey, created_at, kind, tags, content }) {
  const serial = utf8(JSON.stringify([0, pubkey, created_at, kind, tags, content]));
  return new Uint8Array(await crypto.subtle.digest("SHA-256", serial));
}
