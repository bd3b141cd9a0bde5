// Made from roller.browser.play_page by: python -m tools.protocol_types

interface Difficulty {
  values: Record<string, string>;
  words: string;
}

interface OfferReply {
  html: string;
}

interface OfferRequest {
  game: string;
  arriving: CharacterRecord;
  character: CharacterRecord | null;
}

interface Operations {
  "sheet": { request: RenderRequest; reply: RenderReply };
  "screen": { request: RenderRequest; reply: RenderReply };
  "offer": { request: OfferRequest; reply: OfferReply };
}

interface RenderReply {
  parts?: Record<string, string>;
  offers?: string;
  selected?: string;
  sample?: StateChanges;
  migrated?: StateChanges;
  difficulty?: Difficulty;
  turn?: WhoseTurn;
  errors?: Record<string, string>;
}

interface RenderRequest {
  game: string;
  characters: Array<CharacterRecord>;
  guests?: Array<Guest>;
  proposals?: Array<Proposal>;
  scene?: SceneRecord | null;
  selected?: string;
  settings?: Record<string, string>;
  editing?: Array<string>;
  offers?: Array<string>;
  rules?: Record<string, string>;
}

interface WhoseTurn {
  key: string;
  name: string;
  round: number;
}
