// Made from roller.browser.play_changes by: python -m tools.protocol_types

interface Operations {
  "change": { request: ChangeRequest; reply: ChangeReply };
}
