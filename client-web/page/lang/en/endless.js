/** The English of endless jars, which is loaded with the drawers' text. */
export default {
  "endless.title": "Endless",
  "endless.hint": "An endless jar has no edge, so gliders fly on for ever. The cells stay where they are.",
  "endless.here": "Make it endless",
  "endless.here.offer": "It fits if this jar is made endless, for everyone.",
  "endless.new": "Open in an endless jar",
  "endless.new.offer": "You can open it in a new endless jar of your own.",
  "endless.vast": "This pattern is spread too far to be placed by hand.",
  "endless.keeperOnly": "Only its keeper can make a jar endless, or give it an edge again.",
  "endless.sizeHint": "This jar is endless. Resizing gives it wrapping edges again, around the origin.",
  "endless.matrixHint":
    "Rows of 0 (dead) and 1 (alive), which may be short or empty. It stops the jar, and begins at the origin.",
  "endless.cutQuestion":
    "This keeps {width} × {height} cells around the origin, and cuts off all the rest, for everyone.",
  "endless.cut": "Give it an edge",
  "endless.again": "The jar becomes endless again.",
  "endless.place": "Where you are",
  "endless.placeHint":
    "Counted from the origin, to the right and down. Fit finds the life, and a second press the origin.",
  "endless.goTo": "Go to",
  "endless.unseen": "{name} has not been seen anywhere yet. Ask them to put up a sign.",
  "endless.tooSpread": "The life is spread too far for that. Select a part, or download the jar as a file.",
  "endless.tooWide": "That is too wide for one edit. Select less, or press Clear.",
  "help.endless": "Endless jars",
  "help.endlessText":
    "An endless jar has no edge, so gliders fly on for ever. Choose Endless as the size of a new jar, or, as a keeper, press Make it endless in Setup.",
  "help.findingText":
    "Lost? Fit finds the life, and a second press returns to the origin, where two faint lines cross. Press Viewers to go to someone, or type a place in Setup.",
  "keeper.edge.plane": "There is none: the jar is endless",
};
