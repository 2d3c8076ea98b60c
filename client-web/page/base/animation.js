/** One animation frame for the whole page, so that a frame is applied and drawn in the same refresh. */

/** @typedef {(now: number) => boolean | void} Job answers true to run again at the next refresh */

/** @type {Set<Job>} */
const jobs = new Set();
let requested = false;

/**
 * Runs a job at the next refresh, once however often it is asked for. A job asked for by another joins the same refresh,
 * or the next if it has had its turn.
 * @param {Job} job
 */
export function animate(job) {
  jobs.add(job);
  if (requested) return;
  requested = true;
  requestAnimationFrame(refresh);
}

/** @param {number} now */
function refresh(now) {
  const done = new Set();
  /** @type {Set<Job>} */
  const again = new Set();
  for (const job of jobs) {
    jobs.delete(job);
    try {
      if (done.has(job) || job(now)) again.add(job);
    } catch (error) {
      reportError(error);
    }
    done.add(job);
  }
  requested = false;
  again.forEach(animate);
}

/**
 * A way to ask for a job that then runs once, after a pause, however often it is asked for meanwhile.
 * @param {() => void} job
 * @param {number} pauseMs
 */
export function throttled(job, pauseMs) {
  let waiting = false;
  return () => {
    if (waiting) return;
    waiting = true;
    setTimeout(() => {
      waiting = false;
      job();
    }, pauseMs);
  };
}
