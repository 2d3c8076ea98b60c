/** Draws layers as cubes with WebGL2, on a transparent canvas of its own. */

import { channels } from "../base/colour.js";
import { CELL_BYTES, MAX_SIDE } from "./layers.js";
import { CELLS_A_ROW, CORNERS, FRAGMENT_SHADER, TRIANGLES, VERTEX_SHADER } from "./shaders.js";

/** @import { Layer } from "./layers.js" */
/** @import { StackPicture } from "./paint.js" */

export class Cubes {
  #gl;
  /** @type {WebGLProgram | undefined} */
  #program;
  /** @type {Map<Layer, WebGLTexture>} Each layer is sent to the graphics card once. */
  #textures = new Map();

  /**
   * @param {() => void} onRestored called when the browser gives back a context that it took away
   * @returns {Cubes | null} null where there is no WebGL2
   */
  static create(onRestored) {
    const canvas = document.createElement("canvas");
    // Where the processor does the drawing, smooth edges would triple the time.
    const gl = canvas.getContext("webgl2", { antialias: !isEmulated() });
    if (!gl) return null;
    const cubes = new Cubes(gl);
    canvas.addEventListener("webglcontextlost", (event) => event.preventDefault());
    canvas.addEventListener("webglcontextrestored", () => {
      cubes.#prepare();
      onRestored();
    });
    return cubes.#prepare() ? cubes : null;
  }

  /** @param {WebGL2RenderingContext} gl */
  constructor(gl) {
    this.#gl = gl;
  }

  #prepare() {
    const gl = this.#gl;
    const program = gl.createProgram();
    for (const [kind, source] of /** @type {const} */ ([
      [gl.VERTEX_SHADER, VERTEX_SHADER],
      [gl.FRAGMENT_SHADER, FRAGMENT_SHADER],
    ])) {
      const shader = gl.createShader(kind);
      if (!shader) return false;
      gl.shaderSource(shader, source);
      gl.compileShader(shader);
      gl.attachShader(program, shader);
    }
    gl.linkProgram(program);
    if (!gl.getProgramParameter(program, gl.LINK_STATUS)) return false;
    gl.useProgram(program);
    gl.enable(gl.DEPTH_TEST);
    const corners = new Uint32Array(MAX_SIDE * MAX_SIDE * TRIANGLES.length).map(
      (_, at) => Math.floor(at / TRIANGLES.length) * CORNERS + TRIANGLES[at % TRIANGLES.length],
    );
    gl.bindBuffer(gl.ELEMENT_ARRAY_BUFFER, gl.createBuffer());
    gl.bufferData(gl.ELEMENT_ARRAY_BUFFER, corners, gl.STATIC_DRAW);
    this.#program = program;
    this.#textures.clear();
    return true;
  }

  /**
   * @param {StackPicture} picture
   * @param {number} width pixels
   * @param {number} height pixels
   * @returns {CanvasImageSource} good until the current task ends
   */
  draw({ layers, depth, size, lens, colours, byColour }, width, height) {
    const gl = this.#gl;
    if (gl.canvas.width !== width || gl.canvas.height !== height) Object.assign(gl.canvas, { width, height });
    gl.viewport(0, 0, gl.drawingBufferWidth, gl.drawingBufferHeight);
    gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT);

    /** @param {string} name */
    const uniform = (name) => gl.getUniformLocation(/** @type {WebGLProgram} */ (this.#program), name);
    gl.uniformMatrix4fv(uniform("lens"), true, lens.matrix);
    gl.uniform3fv(uniform("eye"), lens.eye);
    gl.uniform1f(uniform("layers"), depth);
    gl.uniform1f(uniform("thickness"), size[2] / depth);
    for (const name of /** @type {const} */ (["steady", "lively", "fresh", "faded"])) {
      const colour = channels(colours[name]).map((channel) => channel / 255);
      gl.uniform3fv(uniform(name), colour);
    }
    const inks = colours.cells.live.flatMap(channels).map((channel) => channel / 255);
    gl.uniform3fv(uniform("inks"), inks);
    gl.uniform1i(uniform("byColour"), Number(byColour));

    this.#forgetAllBut(layers);
    const place = uniform("layer");
    for (const [index, layer] of layers.entries()) {
      this.#bind(layer);
      gl.uniform1f(place, index);
      gl.drawElements(gl.TRIANGLES, (layer.cells.length / CELL_BYTES) * TRIANGLES.length, gl.UNSIGNED_INT, 0);
    }
    return gl.canvas;
  }

  /** @param {Layer} layer */
  #bind(layer) {
    const gl = this.#gl;
    const known = this.#textures.get(layer);
    const texture = known ?? gl.createTexture();
    gl.bindTexture(gl.TEXTURE_2D, texture);
    if (known) return;
    const rows = Math.floor(layer.cells.length / CELL_BYTES / CELLS_A_ROW) + 1;
    const padded = new Uint8Array(rows * CELLS_A_ROW * CELL_BYTES);
    padded.set(layer.cells);
    gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA8UI, CELLS_A_ROW, rows, 0, gl.RGBA_INTEGER, gl.UNSIGNED_BYTE, padded);
    // A texture of integers reads as zeros with any other filter.
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.NEAREST);
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MAG_FILTER, gl.NEAREST);
    this.#textures.set(layer, texture);
  }

  /** @param {Layer[]} layers */
  #forgetAllBut(layers) {
    for (const [layer, texture] of this.#textures) {
      if (layers.includes(layer)) continue;
      this.#gl.deleteTexture(texture);
      this.#textures.delete(layer);
    }
  }

  destroy() {
    release(this.#gl);
  }
}

/**
 * Browsers allow few contexts at once, and do not hurry to collect them.
 * @param {WebGL2RenderingContext} gl
 */
function release(gl) {
  gl.getExtension("WEBGL_lose_context")?.loseContext();
}

/** By the renderer's name, since Chromium may grant `failIfMajorPerformanceCaveat` all the same. */
function isEmulated() {
  const probe = document.createElement("canvas").getContext("webgl2");
  if (!probe) return false;
  const name = probe.getParameter(
    probe.getExtension("WEBGL_debug_renderer_info")?.UNMASKED_RENDERER_WEBGL ?? probe.RENDERER,
  );
  release(probe);
  return /SwiftShader|llvmpipe|Basic Render/.test(name);
}
