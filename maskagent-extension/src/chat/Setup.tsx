// What to do when the model is not ready.

import type { ComponentChildren } from "preact";
import { checkModel, readiness, serverUrl } from "../agent/model.js";
import { request, serverPattern } from "../page/access.js";
import { hostOf } from "../page/tabs.js";
import { attempt, show, view } from "../state/panel.js";
import { settings } from "../state/settings.js";
import { t } from "../ui/language.js";

function Command({ text }: { text: string }) {
  return (
    <div class="command">
      <code>{text}</code>
      <button type="button" class="small" onClick={() => navigator.clipboard.writeText(text)}>
        {t("Copy")}
      </button>
    </div>
  );
}

function allowOrigin(): [command: string, then: string] {
  const { origin } = location;
  if (/Windows/.test(navigator.userAgent))
    return [`setx OLLAMA_ORIGINS "${origin}"`, t("Then quit Ollama and start it again.")];
  if (/Mac OS/.test(navigator.userAgent))
    return [
      `launchctl setenv OLLAMA_ORIGINS "${origin}"`,
      t("Then quit Ollama and start it again."),
    ];
  return [
    `OLLAMA_ORIGINS=${origin} ollama serve`,
    t(
      "If Ollama is a service, add that variable with “sudo systemctl edit ollama”, and restart it.",
    ),
  ];
}

function advice(): [title: string, body: ComponentChildren] | undefined {
  const { state, message = "", models } = readiness.value;
  const isOllama = settings.value.provider === "ollama";
  if (state === "checking" || state === "ready") return undefined;
  if (state === "no access")
    return [
      t("Access needed"),
      <p key={state}>
        {t("MaskAgent needs access to the model server at $1.", hostOf(serverUrl()))}
      </p>,
    ];
  if (state === "down" && isOllama) {
    return [
      t("Ollama is not running"),
      <>
        <p>
          {t(
            "Nothing answers at $1. Ollama runs a model on this computer. Install it, then start its app or run:",
            hostOf(serverUrl()),
          )}
        </p>
        <Command text="ollama serve" />
        <a href="https://ollama.com/download" target="_blank" rel="noreferrer">
          {t("Download Ollama")}
        </a>
      </>,
    ];
  }
  if (state === "no model" && isOllama) {
    return [
      t("Ollama has no model yet"),
      <>
        <p>{t("Get one in a terminal. This one takes about 2.5 GB.")}</p>
        <Command text="ollama pull qwen3:4b" />
      </>,
    ];
  }
  if (state === "forbidden") {
    const [command, then] = allowOrigin();
    return [
      t("Ollama refuses this extension"),
      <>
        <p>{t("Allow it in a terminal:")}</p>
        <Command text={command} />
        <p>{then}</p>
      </>,
    ];
  }
  if (state === "no model" && models.length > 0)
    return [t("Choose a model"), <p key={state}>{t("The server has several.")}</p>];
  return [t("The model is not ready"), <p key={state}>{message}</p>];
}

/** It must follow a click, because it may have to ask for access. */
export async function testConnection({ withMessage = false } = {}): Promise<void> {
  await Promise.resolve()
    .then(() => request(serverPattern(serverUrl())))
    .catch(() => {});
  await checkModel({ withMessage });
}

export function Setup() {
  const [title, body] = advice() ?? [];
  if (!title) return null;
  return (
    <div class="card stack" role="status">
      <h2>{title}</h2>
      {body}
      {view.value.name !== "settings" && (
        <div class="row">
          <button type="button" class="primary" onClick={() => attempt(testConnection())}>
            {readiness.value.state === "no access" ? t("Give access") : t("Check again")}
          </button>
          <button type="button" onClick={() => show("settings")}>
            {t("Settings")}
          </button>
        </div>
      )}
    </div>
  );
}
