/** The pictures that the glass has lately shown, so that the stack has a past when it opens. */

/** @import { Picture, Scene } from "./scene.js" */

const MOST_PICTURES = 100;
/** Larger views are not kept, which bounds the reel to about 3 MB. */
const MOST_CELLS = 512 * 512;

export class Reel {
  /** Oldest first, and all of one view. @type {Picture[]} */
  pictures = [];

  /** @param {Scene} scene */
  constructor(scene) {
    scene.on("picture", () => {
      const { picture } = scene;
      if (JSON.stringify(picture?.view) !== JSON.stringify(this.pictures[0]?.view)) this.pictures = [];
      if (!picture || picture.view.width * picture.view.height > MOST_CELLS) return;
      this.pictures = [...this.pictures.slice(1 - MOST_PICTURES), { ...picture, grid: picture.grid.clone() }];
    });
  }
}
