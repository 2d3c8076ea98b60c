/** The part of the English table for the lessons. */
export default {
  "lessons.list": "Lessons",
  "lessons.stop.open": "{number}. {title}",
  "lessons.stop.passed": "{number}. {title}, passed",
  "lessons.tally": "{count} of {all} passed",
  "lessons.finished": "All {all} passed. The jar awaits you!",
  "lessons.board": "Practice grid. The arrow keys move, and Space flips a cell.",
  "lessons.cell.alive": "Column {column}, row {row}: alive. Neighbours: {count}.",
  "lessons.cell.empty": "Column {column}, row {row}: empty. Neighbours: {count}.",
  "lessons.cell.fixed": "This cell cannot be changed.",
  "lessons.counters": "generation {generation} · {count} alive",
  "lessons.drawAgain": "tap to draw again",
  "lessons.task": "Your task:",
  "lessons.run": "Run",
  "lessons.stop": "Stop",
  "lessons.step": "Step",
  "lessons.rewind": "Rewind",
  "lessons.clear": "Clear",
  "lessons.check": "Check",
  "lessons.hint": "Hint",
  "lessons.next": "Next lesson",
  "lessons.empty": "The grid is empty. Click or tap it to draw some cells.",
  "lessons.rule.lonely": "Loneliness",
  "lessons.rule.lonely.when": "Dies with 0 or 1",
  "lessons.rule.content": "Company",
  "lessons.rule.content.when": "Lives with 2 or 3",
  "lessons.rule.crowded": "Crowding",
  "lessons.rule.crowded.when": "Dies with 4 or more",
  "lessons.rule.birth": "Birth",
  "lessons.rule.birth.when": "Born with exactly 3",
  "lessons.rules.title": "The four rules",
  "lessons.rules.idea": "Each cell has eight neighbours. How many of them are alive decides its fate:",
  "lessons.rules.task":
    "Draw neighbours for the ringed cells, so that the left one is born, the middle one lives and the right one dies of crowding.",
  "lessons.rules.hint":
    "Each number counts that cell’s live neighbours, corners included. Make the rings read 3, 2 and 4.",
  "lessons.rules.unborn": "The left cell stays empty: a birth takes exactly 3 neighbours, and it has {count}.",
  "lessons.rules.died": "The middle cell dies: it needs 2 or 3 neighbours, and it has {count}.",
  "lessons.rules.survived": "The right cell is quite happy with {count} neighbours. Give it more.",
  "lessons.rules.lonely": "The right cell dies, but of loneliness. Give it a crowd.",
  "lessons.rules.passed": "One born, one spared, one crowded out. Everything in the jar comes from these four rules.",
  "lessons.still.title": "Still lifes",
  "lessons.still.idea":
    "Run this square, the block: nothing happens. Each of its cells has three neighbours, and no empty cell has. A shape that never changes is a still life.",
  "lessons.still.task": "Draw a still life that is not a block.",
  "lessons.still.hint":
    "Think of rings. Try four cells around an empty one, or a slightly longer ring of six. Keep clear of the block.",
  "lessons.still.changes": "It does not keep still. Births in the next generation: {born}. Deaths: {died}.",
  "lessons.still.blocks": "That is still, but there is nothing here except blocks. Find another shape.",
  "lessons.still.passed": "Perfectly still. Left alone, these {count} cells will be here for ever.",
  "lessons.oscillators.title": "Oscillators",
  "lessons.oscillators.idea":
    "Three in a row make a blinker. Run it: every second generation it is back where it began. It is an oscillator, and its period is 2.",
  "lessons.oscillators.task": "Draw six cells or more that change, and then come back exactly as you drew them.",
  "lessons.oscillators.hint":
    "Lay a second row of three right under the first, shifted by one. Or let two blocks meet corner to corner.",
  "lessons.oscillators.never": "It changes, but never comes back as you drew it.",
  "lessons.oscillators.moves": "It comes back, but in another place. Save that one for the next lesson!",
  "lessons.oscillators.still": "That is a still life. An oscillator has to change before it comes back.",
  "lessons.oscillators.small": "It oscillates, but with only {count} cells. Find a bigger one.",
  "lessons.oscillators.passed": "It is back every {period} generations: a clock that never needs winding.",
  "lessons.gliders.title": "Gliders",
  "lessons.gliders.idea":
    "These five cells are a glider. Every four generations it has its own shape again, one cell further along a diagonal. No cell moves; only the pattern does.",
  "lessons.gliders.task":
    "This one is heading the wrong way. Redraw it in the dashed box so that it flies into the target.",
  "lessons.gliders.hint":
    "A mirrored glider flies the mirrored way. Turn this one upside down, with its row of three on top.",
  "lessons.gliders.grounded": "That does not travel in one piece. Draw a glider, and nothing else beside it.",
  "lessons.gliders.missed": "It flies, but not to the target.",
  "lessons.gliders.passed": "A hit, in generation {generation}. Gliders are how news travels in Life.",
  "lessons.guns.title": "Guns",
  "lessons.guns.idea":
    "John Conway offered $50 for settling whether a pattern can grow for ever. In 1970 Bill Gosper’s team won it with a gun: two shuttles bounce to and fro, and each time they meet a glider flies out.",
  "lessons.guns.task": "This gun has lost a part, and wrecks itself when run. Mend it by drawing in the dashed box.",
  "lessons.guns.hint":
    "Run it, and see what guards the right end. The left needs one too: in the two middle rows of the box, two cells in from its left side.",
  "lessons.guns.broken": "It falls apart. Watch what the left shuttle leaves behind when it turns round.",
  "lessons.guns.passed": "Mended! It fires a glider every 30 generations, and will never run out.",
  "lessons.methuselahs.title": "Methuselahs",
  "lessons.methuselahs.idea":
    "Most small patterns soon settle down, like this T. A few, the methuselahs, boil for ages. You cannot tell which by looking: you have to run them.",
  "lessons.methuselahs.task": "With seven cells at most, draw something that is still busy after 100 generations.",
  "lessons.methuselahs.hint": "One more cell is enough. Put it just above either end of the T’s bar.",
  "lessons.methuselahs.large": "That is {count} cells, and you may use seven.",
  "lessons.methuselahs.settles":
    "The excitement is over by about generation {generation}. Move or add one cell and try again.",
  "lessons.methuselahs.settlesAtLimit":
    "The excitement is over by about generation {generation}. Move one cell, or take one away.",
  "lessons.methuselahs.calm":
    "That never boils: from the very start it only stands, blinks or flies. Try a less tidy shape.",
  "lessons.methuselahs.passed":
    "Busy for 100 generations, from just {count} cells. The famous R-pentomino has five, and takes 1,103 generations to settle.",
  "lessons.worlds.title": "Other rules",
  "lessons.worlds.idea":
    "Life is written B3/S23: born with 3 neighbours, survives with 2 or 3. Change one digit and you have another universe. Most fizzle out or explode; Life sits on the edge between.",
  "lessons.worlds.task": "Invent a rule under which four cells or fewer become at least 100 in generation 15.",
  "lessons.worlds.hint": "Make births easier. What if two neighbours were enough, or even one?",
  "lessons.worlds.large": "That is {count} cells, and you may use four.",
  "lessons.worlds.few": "The population in generation 15 is {count}, short of 100.",
  "lessons.worlds.passed":
    "{count} cells, in a universe of your own making. You can try your rule in a jar of your own, too.",
};
