// Made from roller.browser.workbench by: python -m tools.protocol_types

interface Operations {
  "workbench": { request: WorkbenchRequest; reply: WorkbenchReply };
  "preview": { request: PreviewRequest; reply: Record<string, unknown> };
}

interface PreviewRequest {
  source: string;
  request: Record<string, unknown>;
}

interface WorkbenchReply {
  html: string;
  path: string;
  file: string;
}

interface WorkbenchRequest {
  text: string;
}
