/** A table that is drawn from without repeats. `edition` is a hash of its rows. */
interface DeckState {
  on: boolean;
  dealt: number[];
  left?: number;
  edition?: number;
}

interface DeviceValues {
  [deck: `deck:${string}`]: DeckState;
}
