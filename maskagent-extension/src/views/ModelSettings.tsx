// The part of the settings that chooses the provider, the server and the model.

import { changeBaseUrl, PROVIDERS, readiness } from "../agent/model.js";
import { Badge } from "../chat/ModelPicker.js";
import { Setup, testConnection } from "../chat/Setup.js";
import { attempt } from "../state/panel.js";
import type { Provider } from "../state/records.js";
import { changeServer, changeSettings, settings } from "../state/settings.js";
import { Field, Section, Switch } from "../ui/controls.js";
import { t } from "../ui/language.js";

export function ModelSettings() {
  const { provider, servers, allowCloud } = settings.value;
  const { state, info, models, hasAnswered } = readiness.value;
  const { baseUrl, apiKey, model } = servers[provider];
  return (
    <Section title={t("Model")}>
      <label class="field">
        {t("Provider")}
        <select
          value={provider}
          onChange={({ currentTarget }) =>
            changeSettings({ provider: currentTarget.value as Provider })
          }
        >
          {Object.entries(PROVIDERS).map(([name, { label }]) => (
            <option key={name} value={name}>
              {label}
            </option>
          ))}
        </select>
      </label>
      <div key={provider} class="stack">
        <Field
          label={t("Base URL")}
          value={baseUrl}
          placeholder={PROVIDERS[provider].url}
          change={changeBaseUrl}
        />
        <Field
          label={t("API key")}
          type="password"
          value={apiKey}
          hint={t("If the server needs one. It is kept on this computer, for this address only.")}
          change={(apiKey) => changeServer(() => ({ apiKey }))}
        />
        <Field
          label={t("Model name")}
          list="models"
          value={model}
          placeholder={info?.name}
          change={(model) => changeServer(() => ({ model }))}
        />
        <datalist id="models">
          {models.map((name) => (
            <option key={name} value={name} />
          ))}
        </datalist>
      </div>
      {provider === "ollama" && (
        <Switch
          label={t("Allow Ollama's cloud models")}
          hint={t("They run on another machine.")}
          on={allowCloud}
          change={(allowCloud) => changeSettings({ allowCloud })}
        />
      )}
      <div class="row wrap">
        <button type="button" onClick={() => attempt(testConnection({ withMessage: true }))}>
          {t("Test connection")}
        </button>
        <span role="status">
          {state === "checking"
            ? t("Checking")
            : hasAnswered && t("Connected to $1", info?.name ?? "")}
        </span>
        <Badge />
      </div>
      <Setup />
    </Section>
  );
}
