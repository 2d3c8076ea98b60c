/** The keeper's drawer. Anyone may see who is here and share the jar; the rest follows the role and the policy. */

import { fill, h, section } from "../base/dom.js";
import { t } from "../lang/index.js";
import { visitorLink } from "./jar-fields.js";
import { keeperSections, keySection } from "./keeper/keeping.js";
import { lawsSection } from "./keeper/laws.js";
import { sanctionsSection } from "./keeper/sanctions.js";
import { visitorsSection } from "./keeper/visitors.js";

/** @type {import("./index.js").Mount} */
export function mount(body, app, closed) {
  const { jar } = app;
  const visitors = visitorsSection(app, closed);
  const invite = section(t("keeper.invite"), visitorLink(jar.name));
  const laws = lawsSection(app, closed);
  let role = "";
  let asRole = new AbortController();

  function render() {
    // A keeper who reconnects is a visitor for a moment, and should not lose a half-typed title over it.
    if (role === jar.you.role || (role === "keeper" && jar.key)) return;
    role = jar.you.role;
    asRole.abort();
    asRole = new AbortController();
    const hadFocus = body.contains(document.activeElement);
    if (role === "keeper") {
      const [game, listing, keys] = keeperSections(jar, asRole.signal);
      const youKeep = h("p", { class: "card" }, t("keeper.youKeep"));
      fill(body, youKeep, visitors, sanctionsSection(jar, asRole.signal), invite, game, listing, laws, keys);
    } else {
      fill(body, visitors, invite, laws, keySection(jar));
    }
    if (hadFocus) body.focus();
    body.scrollTop = 0;
  }

  jar.on(["you", "keyRefused"], render, closed);
  closed.addEventListener("abort", () => asRole.abort());
  render();
}
