/** What calculators and the workbench keep on the device, out of every export. */
interface DeviceValues {
  /** By calculator, or "workbench": the stats and drafts that were typed in the GM's edition. */
  [values: `values:${string}`]: Values;
}
