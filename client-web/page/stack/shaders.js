/**
 * One cube a live cell. Only its three faces towards the eye are drawn, as a fan about their common corner. Cells come
 * from a texture, since instancing is twice as slow where there is no graphics card.
 */

/** The common corner, and then the rim. */
export const CORNERS = 7;
export const TRIANGLES = [1, 2, 3, 4, 5, 6].flatMap((rim) => [0, rim, (rim % 6) + 1]);
export const CELLS_A_ROW = 256;

export const VERTEX_SHADER = `#version 300 es
uniform highp usampler2D cells; // x, y, age, colour
uniform mat4 lens;
uniform vec3 eye, steady, lively, fresh, faded;
uniform vec3 inks[9];
uniform bool byColour;
uniform float layer, layers, thickness;
out vec3 corner;
flat out vec4 paint;

const vec3 FAN[${CORNERS}] = vec3[](
  vec3(1, 1, 1), vec3(1, -1, 1), vec3(1, -1, -1), vec3(1, 1, -1),
  vec3(-1, 1, -1), vec3(-1, 1, 1), vec3(-1, -1, 1));

void main() {
  int cube = gl_VertexID / ${CORNERS};
  vec4 cell = vec4(texelFetch(cells, ivec2(cube % ${CELLS_A_ROW}, cube / ${CELLS_A_ROW}), 0));
  float past = layer / layers;
  vec3 centre = vec3(cell.xy + 0.5, (layer + 0.5) * thickness);
  corner = FAN[gl_VertexID % ${CORNERS}] * mix(vec3(-1), vec3(1), step(centre, eye));
  // The past thins out as it fades, which opens the view on what stands behind it.
  float girth = 0.5 - 0.3 * past * past;
  gl_Position = lens * vec4(centre + corner * vec3(girth, girth, thickness / 2.0), 1);

  vec3 colour = mix(lively, steady, smoothstep(2.0, 9.0, cell.z));
  colour = mix(colour, faded, 0.8 * smoothstep(0.05, 0.9, past));
  if (layer == 0.0) colour = fresh;
  // Among colours, wild cubes are fainter, so that the players' trails show through them.
  float weight = byColour && inks[int(cell.w)] == inks[0] ? 0.45 : 1.0;
  if (byColour) colour = inks[int(cell.w)];
  paint = vec4(colour, weight * pow(1.0 - past, 0.9));
}`;

export const FRAGMENT_SHADER = `#version 300 es
precision mediump float;
in vec3 corner;
flat in vec4 paint;
out vec4 pixel;

void main() {
  vec3 reach = abs(corner);
  bool flat_face = reach.z >= max(reach.x, reach.y);
  vec3 colour = flat_face ? mix(paint.rgb, vec3(1), 0.16) : paint.rgb * (reach.x > reach.y ? 0.58 : 0.84);
  pixel = vec4(colour, 1) * paint.a;
}`;
