// Stamps a glider, and counts the cells in its own copy of the jar. Node 20 needs --experimental-websocket.

import { connect } from "../../client-web/page/client.js"; // once installed: from "lifejar"

const jar = await connect(process.argv[2], { name: "Jay" });
await jar.stamp("glider", 4, 4);
console.log(`${jar.liveCells().length} alive`);
jar.close();
