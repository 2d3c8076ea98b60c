/** Prints whether a benchmark met a target. A miss fails the run. */
export function report(target, met) {
  console.log(`target of ${target}: ${met ? "met" : "MISSED"}`);
  if (!met) process.exitCode = 1;
}
