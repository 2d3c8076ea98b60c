/** Where the server is. Behind a proxy it may live under a path, which this file's own address gives away. */

/** The folder of the page's files: `…/assets/`, or for a joined page `…/assets/index-{version}/`. */
const { origin, pathname: files } = new URL("..", import.meta.url);

/** Such as `/life`, or empty. */
export const PATH = files.replace(/\/assets\/(\w+-\w+\/)?$/, "");
/** Such as `https://example.org/life`. */
export const ROOT = origin + PATH;

/** @param {string} file within the page, such as `drawers/time.css` */
export function assetPath(file) {
  return files + file;
}

/** The jar that this page was opened for. */
export function linkedJar() {
  const here = location.pathname;
  return here.slice(here.startsWith(`${PATH}/`) ? PATH.length : 0).match(/^\/(?:j|embed)\/([^/]+)/)?.[1] ?? "main";
}
