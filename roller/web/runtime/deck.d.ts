/** A table that is drawn from without repeats. `edition` tells when its host has changed the rows. */
interface DeckState {
  on: boolean;
  dealt: number[];
  left?: number;
  edition?: number;
}

interface DeviceValues {
  [deck: `deck:${string}`]: DeckState;
}
