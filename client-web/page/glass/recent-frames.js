/** The pictures that the glass has lately shown, so that the stack has a past when it opens. */

import { covers } from "../base/geometry.js";

/** @import { Picture, Scene } from "./scene.js" */

const MOST_PICTURES = 100;
/** Larger views are not kept, which bounds them to about 3 MB, or 30 MB in colour. */
const MOST_CELLS = 512 * 512;

export class RecentFrames {
  /** Oldest first, and all of one view. `follows` is false after a jump. @type {(Picture & {follows: boolean})[]} */
  pictures = [];

  /** @param {Scene} scene */
  constructor(scene) {
    scene.on("picture", (kind) => {
      const { picture } = scene;
      const kept = this.pictures[0]?.view;
      const isSameView = picture && kept && covers(kept, picture.view) && covers(picture.view, kept);
      if (!isSameView) this.pictures = [];
      if (!picture || picture.view.width * picture.view.height > MOST_CELLS) return;
      this.pictures.push({ ...picture, grid: picture.grid.clone(), follows: kind === "step" });
      if (this.pictures.length > MOST_PICTURES) this.pictures.shift();
    });
  }
}
