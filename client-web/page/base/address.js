/** Where the server is. Behind a proxy it may live under a path, which this file's own address gives away. */

const { origin, pathname } = new URL("../..", import.meta.url);

/** Such as `/life`, or empty. */
export const PATH = pathname.slice(0, -1);
/** Such as `https://example.org/life`. */
export const ROOT = origin + PATH;

/** @param {string} file within the page, such as `drawers/time.css` */
export function assetPath(file) {
  return `${PATH}/assets/${file}`;
}

/** The jar that this page was opened for. */
export function linkedJar() {
  const { pathname: here } = location;
  return here.slice(here.startsWith(`${PATH}/`) ? PATH.length : 0).match(/^\/(?:j|embed)\/([^/]+)/)?.[1] ?? "main";
}
