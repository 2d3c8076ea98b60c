/** The page's first script, which is small: it opens the WebSocket while `main.js` and the styles are on their way. */

import { linkedJar } from "./base/address.js";
import { preferences } from "./base/preferences.js";
import { useLanguage } from "./lang/index.js";
import { HeadStart } from "./link/head-start.js";
import { socketAddress } from "./link/joining.js";

// A new visitor's name is made up in their language.
await useLanguage(preferences.language);

export const headStart = new HeadStart(socketAddress(linkedJar()));
