// The list of models under the message box, and the badge that says where the model runs.

import { Cloud, Laptop } from "lucide";
import { readiness } from "../agent/model.js";
import { changeServer, settings } from "../state/settings.js";
import { Icon } from "../ui/controls.js";
import { t } from "../ui/language.js";

export function Badge() {
  const { info } = readiness.value;
  if (!info) return null;
  const title = info.remote
    ? t("The masked page goes to a model on another machine")
    : t("The masked page goes to a model on this computer");
  return (
    <span class={`badge ${info.remote ? "remote" : "local"}`} title={title}>
      <Icon of={info.remote ? Cloud : Laptop} />
      {info.remote ? t("Remote") : t("Local")}
    </span>
  );
}

export function ModelPicker() {
  const { models, info, state } = readiness.value;
  const { provider, servers } = settings.value;
  const chosen = servers[provider].model || info?.name || "";
  const names = [...new Set([...models, chosen])].filter(Boolean);
  return (
    <div class="row grow">
      <select
        aria-label={t("Model")}
        value={chosen}
        disabled={names.length === 0}
        onChange={({ currentTarget: { value } }) => changeServer(() => ({ model: value }))}
      >
        {!chosen && (
          <option value="">{state === "checking" ? t("Looking for models") : t("No model")}</option>
        )}
        {names.map((name) => (
          <option key={name}>{name}</option>
        ))}
      </select>
      <Badge />
    </div>
  );
}
