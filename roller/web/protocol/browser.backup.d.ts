// Made from roller.browser.backup by: python -m tools.protocol_types

interface BackupReply {
  file: Record<string, unknown>;
}

interface BackupRequest {
  readable: Record<string, unknown>;
  unreadable: Record<string, string>;
}

interface Operations {
  "backup": { request: BackupRequest; reply: BackupReply };
  "restore": { request: RestoreRequest; reply: RestoreReply };
}

interface RestoreReply {
  records: Record<string, unknown>;
  html: string;
}

interface RestoreRequest {
  readable: Record<string, unknown>;
  unreadable: Record<string, string>;
  file: unknown;
}
