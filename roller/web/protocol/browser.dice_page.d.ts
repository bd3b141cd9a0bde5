// Made from roller.browser.dice_page by: python -m tools.protocol_types

interface CsvReply {
  text: string;
}

interface DiceRequest {
  inputs: Record<string, string>;
}

interface ExploreReply {
  html: string;
  hint: string;
  errors: Record<string, string>;
}

interface Operations {
  "explore": { request: DiceRequest; reply: ExploreReply };
  "csv": { request: DiceRequest; reply: CsvReply };
}
