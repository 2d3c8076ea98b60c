/** The page's parts, joined together. Everything else is handed this object and takes what it needs. */

import { Drawers } from "./drawers/index.js";
import { Camera } from "./glass/camera.js";
import { Coverage } from "./glass/coverage.js";
import { Glass } from "./glass/glass.js";
import { RecentFrames } from "./glass/recent-frames.js";
import { Scene } from "./glass/scene.js";
import { loadDrawerText } from "./lang/index.js";
import { Jar } from "./link/jar.js";
import { Refusal } from "./link/messages.js";
import { Deeds } from "./tools/deeds.js";
import { Editor } from "./tools/editor.js";
import { Edits } from "./tools/edits.js";
import { Sketches } from "./tools/sketches.js";

export class App {
  /** @type {Promise<typeof import("./tools/workbench/index.js")> | null} */
  #workbench = null;

  /**
   * @param {string} jarName
   * @param {string | null} linkedKey from a keeper link
   */
  constructor(jarName, linkedKey) {
    this.jar = new Jar(jarName, linkedKey);
    this.scene = new Scene(this.jar);
    this.recentFrames = new RecentFrames(this.scene);
    this.camera = new Camera();
    this.scene.on("picture", () => this.scene.picture && this.camera.setJar(this.scene.picture.shape));
    this.coverage = new Coverage(this.jar, this.scene, this.camera);
    this.glass = new Glass(this.scene, this.camera, this.coverage);
    /** @type {Deeds} */
    this.deeds = new Deeds(this);
    /** @type {Edits} */
    this.edits = new Edits(this);
    /** @type {Editor} */
    this.editor = new Editor(this);
    this.sketches = new Sketches(this.jar, this.editor);
    /** @type {Drawers} */
    this.drawers = new Drawers(this);
  }

  /** The rest of the editor, loaded when it is first wanted. A browser may never retry a module that it failed to fetch. */
  async workbench() {
    if (!this.#workbench && this.jar.link !== "live") throw new Refusal({ code: "offline" });
    this.#workbench ??= Promise.all([import("./tools/workbench/index.js"), loadDrawerText()]).then(
      ([module]) => module,
    );
    return this.#workbench;
  }
}
