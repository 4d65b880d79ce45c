// Every test of the page. They share one process, and so one browser.

import "./tests/army.js";
import "./tests/scenes.js";
import "./tests/settings.js";
import "./tests/view.js";
