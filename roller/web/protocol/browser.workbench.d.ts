// Made from roller.browser.workbench by: python -m tools.protocol_types

interface Operations {
  "workbench": { request: WorkbenchRequest; reply: WorkbenchReply };
}

interface WorkbenchReply {
  html: string;
  name: string;
  file: string;
}

interface WorkbenchRequest {
  text: string;
}
