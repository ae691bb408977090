// The editor's page. `link` talks to the game, and `store` holds what it has said. Each panel
// listens to the store, and `fields` makes the inspector's controls from the game's own schema.

import "./browser.js";
import "./header.js";
import "./inspector.js";
import "./keys.js";
import "./mixer.js";
import "./notices.js";
import "./profiler.js";
import "./timeline.js";
import { connect } from "./link.js";

connect();
