/** A real nginx, with the configuration that docs/hosting.md gives. */

import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { eventually } from "./waiting.js";

export async function freePort() {
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { port } = probe.address();
  await once(probe.close(), "close");
  return port;
}

/**
 * @param t the test
 * @param {string} origin where it listens, without TLS
 * @param {string} upstream for `proxy_pass`
 */
export async function startNginx(t, origin, upstream) {
  const docs = readFileSync(new URL("../../../docs/hosting.md", import.meta.url), "utf8");
  const site = docs
    .match(/```nginx\n(.*?)```/s)[1]
    .replace(/listen .*;/, `listen ${new URL(origin).host};`)
    .replace(/ssl_.*;/g, "")
    .replace(/proxy_pass .*;/, `proxy_pass ${upstream};`);
  const folder = mkdtempSync(join(tmpdir(), "lifejar-nginx-"));
  const temporary = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"].map((kind) => `${kind}_temp_path .;`).join("");
  const main = "daemon off; master_process off; pid nginx.pid; events {}";
  writeFileSync(join(folder, "nginx.conf"), `${main} http { access_log off; ${temporary} ${site} }`);
  const nginx = spawn("nginx", ["-e", "stderr", "-c", "nginx.conf", "-p", folder], {
    stdio: ["ignore", "ignore", "inherit"],
  });
  const ended = once(nginx, "exit");
  t.after(async () => {
    nginx.kill();
    await ended;
    rmSync(folder, { recursive: true });
  });
  await eventually(() => fetch(`${origin}/life/healthz`).then(Boolean, () => false));
}
