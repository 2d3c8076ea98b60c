/** The part of the editor that the first screen can do without: ghosts, selections, files, and the ways back in time. */

export { ghostKeys, selectionKeys } from "./bar.js";
export { advanceInHand } from "./ghost.js";
export { takeFile } from "./intake.js";
export { copySelection, eraseSelection, moveSelection, settleSelection } from "./selection.js";
export { goTo, reset } from "./travel.js";
export { restore, takeBack, undo } from "./undo.js";
