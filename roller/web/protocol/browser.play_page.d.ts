// Made from roller.browser.play_page by: python -m tools.protocol_types

interface DrawReply {
  parts?: Record<string, string>;
  offers?: string;
  selected?: string;
  sample?: CharacterRecord;
  scene?: Record<string, unknown>;
  moved?: Array<ChangeReply>;
  unreadable?: number;
  errors?: Record<string, string>;
}

interface DrawRequest {
  game: string;
  characters: Array<CharacterRecord>;
  scene?: SceneRecord | null;
  selected?: string;
  settings?: Record<string, string>;
  editing?: Array<string>;
  offers?: Array<string>;
  rules?: Record<string, string>;
}

interface OfferReply {
  html: string;
}

interface OfferRequest {
  game: string;
  arriving: unknown;
  character: CharacterRecord | null;
}

interface Operations {
  "sheet": { request: DrawRequest; reply: DrawReply };
  "screen": { request: DrawRequest; reply: DrawReply };
  "offer": { request: OfferRequest; reply: OfferReply };
}
