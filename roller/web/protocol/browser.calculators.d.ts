// Made from roller.browser.calculators by: python -m tools.protocol_types

interface CalculatorReply {
  html?: string;
  outcome?: string | null;
  value?: number | null;
  entry?: LogEntry;
  waiting?: "dice" | "answer";
  seed?: number | null;
  detail?: string;
  hint?: string;
  order?: string;
}

interface CalculatorRollRequest {
  mechanic?: string;
  rule?: string | Record<string, unknown>;
  dice?: string;
  field?: string;
  inputs?: Record<string, string>;
  faces?: string;
  seed?: number | null;
  answers?: Array<number>;
  inline?: boolean;
  example?: boolean;
}

interface OddsRequest {
  mechanic?: string;
  rule?: string | Record<string, unknown>;
  dice?: string;
  field?: string;
  inputs?: Record<string, string>;
  sides?: string;
}

interface Operations {
  "roll": { request: CalculatorRollRequest; reply: CalculatorReply };
  "odds": { request: OddsRequest; reply: CalculatorReply };
  "warm-up": { request: OddsRequest; reply: CalculatorReply };
  "sweep": { request: Subject; reply: CalculatorReply };
  "cost": { request: Subject; reply: CalculatorReply };
}

interface Subject {
  mechanic?: string;
  rule?: string | Record<string, unknown>;
  dice?: string;
  field?: string;
  inputs?: Record<string, string>;
}
