export * from "@noble/secp256k1";
