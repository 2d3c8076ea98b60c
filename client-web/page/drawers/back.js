/** Where a drawer takes over the screen, the browser's Back closes it instead of leaving the site. */

const HANDHELD = "(max-width: 760px), (max-height: 500px), (pointer: coarse)";

/**
 * Keeps one entry in the browser's history for as long as a drawer is open.
 * @param {import("./index.js").Drawers} drawers
 * @returns {() => void} to be called when a drawer has opened or closed
 */
export function tieToHistory(drawers) {
  /** While the page itself goes back, which takes a moment, nothing else may touch the history. */
  let isLeaving = false;

  function update() {
    if (isLeaving) return;
    const drawer = drawers.current;
    if (history.state?.drawer) {
      isLeaving = !drawer;
      if (drawer) history.replaceState({ drawer }, "");
      else history.back();
    } else if (drawer && matchMedia(HANDHELD).matches) {
      // What a link asked for moves up, so that going back does not ask for it again.
      const { href, pathname } = location;
      history.replaceState(null, "", pathname);
      history.pushState({ drawer }, "", href);
    }
  }

  addEventListener("popstate", ({ state }) => {
    const wasLeaving = isLeaving;
    isLeaving = false;
    if (wasLeaving) update();
    else if (state?.drawer) drawers.open(state.drawer);
    else if (drawers.current && matchMedia(HANDHELD).matches) drawers.close();
  });
  // A page that is loaded anew has no drawer open.
  history.replaceState(null, "");
  return update;
}
