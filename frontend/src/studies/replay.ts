/** Any page that has a replay. */

import { element } from "../page/dom.ts";
import { loadReel } from "./replay/loading.ts";
import { openTheatre } from "./replay/theatre.ts";

const root = element("#replay");
const reel = await loadReel(root);
if (reel) openTheatre(root, reel);
