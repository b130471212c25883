import { bindDialog } from "./dialog.js";
import { byId, field } from "./dom.js";

/** @import { App } from "./app.js" */

const FIELDS = ["rows", "cols", "k", "rule"];

/** @param {string} game As after `newgame`, in full. */
function fill(game) {
  const [rules, opening = ""] = game.split(" opening ");
  rules.split(" ").forEach((word, index) => (field(FIELDS[index]).value = word));
  field("opening").value = opening;
}

/** @param {App} app */
export function bindNewGame(app) {
  for (const preset of byId("presets").querySelectorAll("button")) preset.onclick = () => fill(preset.value);
  bindDialog(app, "new", () => fill(app.position.newgame), async () => {
    const opening = field("opening").value;
    await app.client.ask(`newgame ${FIELDS.map((id) => field(id).value).join(" ")}${opening && ` opening ${opening}`}`);
    app.play.awaitsReply = true;
  });
}
