/** Compares each character's successes in this session with the number that the odds predicted. */
import { SESSION_BREAK_HOURS } from "../../protocol/constants.js";

const SESSION_BREAK = SESSION_BREAK_HOURS * 3600_000;

/**
 * Tallies the session's rolls by character.
 * @param {LogEntry[]} entries In any order. The session reaches back from the latest roll to the last long break.
 * @returns {{who: string, rolls: number, won: number, expected: number}[]} The luckiest first.
 */
export function sessionLuck(entries) {
  const rolls = entries.filter(({ luck, undone }) => luck && !undone).sort((first, second) => second.time - first.time);
  const end = rolls.findIndex((roll, index) => index > 0 && rolls[index - 1].time - roll.time > SESSION_BREAK);
  /** @type {Map<string, ReturnType<typeof sessionLuck>[number]>} */
  const tallies = new Map();
  for (const { who, luck } of end < 0 ? rolls : rolls.slice(0, end)) {
    const tally = tallies.get(who) ?? { who, rolls: 0, won: 0, expected: 0 };
    tally.rolls += 1;
    tally.won += Number(luck?.won);
    tally.expected += luck?.chance ?? 0;
    tallies.set(who, tally);
  }
  return [...tallies.values()].sort((first, second) => second.won - second.expected - (first.won - first.expected));
}
