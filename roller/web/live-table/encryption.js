/** Encrypts and signs snapshots as Nostr events (NIP-01). Only those with the table's secret can read them. */
import { fromBase64, toBase64 } from "../page/base64.js";
import { etc, schnorr } from "./noble/secp256k1.js";

/**
 * The Nostr event kind. It is addressable, so a relay keeps only each device's latest.
 * The usual 30078 is avoided because some relays serve it only to its author.
 */
export const EVENT_KIND = 31_877;
/** The limit on an event's content, which keeps the event under the 64 KiB that relays commonly accept. */
export const MAX_ENCRYPTED_LENGTH = 64_000;
export const MAX_DECRYPTED_BYTES = 250_000;

const EXPIRES_AFTER = 30 * 24 * 3600; // seconds, by NIP-40
const NONCE_BYTES = 12;

/**
 * Encodes text.
 * @param {string} text
 */
const utf8 = (text) => new TextEncoder().encode(text);

/**
 * Wraps bytes in a stream. A Blob would copy them to another process and back.
 * @param {Uint8Array<ArrayBuffer>} bytes
 */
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

/** Turns snapshots into events and back, for one device at one table. */
export class EventCodec {
  /**
   * Derives the table's key and topic from its secret.
   * @param {LiveTable} table
   */
  static async for(table) {
    const secret = new Uint8Array(etc.hexToBytes(table.secret));
    const root = await crypto.subtle.importKey("raw", secret, "HKDF", false, ["deriveKey", "deriveBits"]);
    /** @param {string} use */
    const hkdf = (use) => ({ name: "HKDF", hash: "SHA-256", salt: utf8("roller table"), info: utf8(use) });
    const aes = { name: "AES-GCM", length: 256 };
    const cipher = await crypto.subtle.deriveKey(hkdf("cipher"), root, aes, false, ["encrypt", "decrypt"]);
    const topic = etc.bytesToHex(new Uint8Array(await crypto.subtle.deriveBits(hkdf("topic"), root, 256)));
    return new EventCodec(table, cipher, topic);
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
   * Compresses and encrypts a text.
   * It is bound to its author, so nobody can sign another's snapshot as their own and make its hits count again.
   * @param {string} text
   */
  async encrypt(text) {
    const iv = crypto.getRandomValues(new Uint8Array(NONCE_BYTES));
    const compressed = await new Response(
      streamOf(utf8(text)).pipeThrough(new CompressionStream("deflate")),
    ).arrayBuffer();
    const encrypted = await crypto.subtle.encrypt(
      { name: "AES-GCM", iv, additionalData: utf8(this.table.me) },
      this.cipher,
      compressed,
    );
    return toBase64(etc.concatBytes(iv, new Uint8Array(encrypted)));
  }

  /**
   * Wraps encrypted content in a signed event.
   * @param {string} content
   * @param {number} created_at In seconds.
   * @returns {Promise<NostrEvent>}
   */
  async sign(content, created_at) {
    const tags = [
      ["d", this.topic],
      ["expiration", String(created_at + EXPIRES_AFTER)],
    ];
    const event = { pubkey: this.table.me, created_at, kind: EVENT_KIND, tags, content };
    const id = await eventId(event);
    const sig = await schnorr.signAsync(id, etc.hexToBytes(this.table.key));
    return { ...event, id: etc.bytesToHex(id), sig: etc.bytesToHex(sig) };
  }

  /**
   * Verifies, decrypts and decompresses an event.
   * A relay is trusted with nothing. The cheap checks come first, so a stranger's flood costs little.
   * @param {NostrEvent} event
   * @returns {Promise<string>} Throws for one that is damaged, forged, too large or another table's.
   */
  async decrypt(event) {
    const { pubkey, content, sig } = event;
    if (!/^[0-9a-f]{64}$/.test(pubkey) || content.length > MAX_ENCRYPTED_LENGTH) throw new Error("It is malformed.");
    const bytes = fromBase64(content);
    const method = { name: "AES-GCM", iv: bytes.slice(0, NONCE_BYTES), additionalData: utf8(pubkey) };
    const compressed = await crypto.subtle.decrypt(method, this.cipher, bytes.slice(NONCE_BYTES));
    const id = await eventId(event);
    const isSigned = await schnorr.verifyAsync(etc.hexToBytes(sig), id, etc.hexToBytes(pubkey));
    if (!isSigned || etc.bytesToHex(id) !== event.id) throw new Error("It is forged.");
    let size = 0;
    const limit = new TransformStream({
      transform(chunk, next) {
        size += chunk.length;
        if (size > MAX_DECRYPTED_BYTES) throw new Error("It is too large.");
        next.enqueue(chunk);
      },
    });
    return new Response(
      streamOf(new Uint8Array(compressed)).pipeThrough(new DecompressionStream("deflate")).pipeThrough(limit),
    ).text();
  }
}

/**
 * Computes an event's id.
 * @param {Omit<NostrEvent, "id" | "sig">} event
 */
async function eventId({ pubkey, created_at, kind, tags, content }) {
  const serial = utf8(JSON.stringify([0, pubkey, created_at, kind, tags, content]));
  return new Uint8Array(await crypto.subtle.digest("SHA-256", serial));
}
