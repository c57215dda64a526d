// The settings page.

import { useSignal } from "@preact/signals";
import { KINDS } from "maskagent";
import { useEffect } from "preact/hooks";
import { ACTIONS, changeChecked } from "../agent/options.js";
import { EVERYWHERE, request, serverPattern } from "../page/access.js";
import { READ_PREVIEW } from "../preview/link.js";
import { attempt } from "../state/panel.js";
import type { Settings as Stored } from "../state/records.js";
import { changeSettings, listed, settings } from "../state/settings.js";
import { Chip, Field, Form, Section, Switch } from "../ui/controls.js";
import { t, translated } from "../ui/language.js";
import { Encryption } from "./Encryption.js";
import { isCommon, kindLabel } from "./kinds.js";
import { ModelSettings } from "./ModelSettings.js";
import { Patterns } from "./Patterns.js";

const OPTIONAL = KINDS.filter((kind) => kind !== "TERM");

function Kinds({ kinds }: { kinds: string[] }) {
  return (
    <div class="checks">
      {kinds.map((kind) => (
        <label key={kind} class="row">
          <input
            type="checkbox"
            checked={!settings.value.exclude.includes(kind)}
            onChange={({ currentTarget }) =>
              changeSettings(listed("exclude", !currentTarget.checked, kind))
            }
          />
          {kindLabel(kind)}
        </label>
      ))}
    </div>
  );
}

function Masking() {
  return (
    <Section
      title={t("What to mask")}
      hint={t("Your details and password fields are masked whatever you choose.")}
    >
      <Kinds kinds={OPTIONAL.filter(isCommon)} />
      <details>
        <summary>{t("Codes and government numbers")}</summary>
        <Kinds kinds={OPTIONAL.filter((kind) => !isCommon(kind))} />
      </details>
    </Section>
  );
}

function Sites() {
  const granted = useSignal<string[]>([]);
  useEffect(() => {
    const fixed: string[] = chrome.runtime.getManifest().host_permissions;
    const refresh = () =>
      chrome.permissions
        .getAll()
        .then(
          ({ origins = [] }) =>
            (granted.value = origins.filter((origin) => !fixed.includes(origin))),
        );
    const events = [chrome.permissions.onAdded, chrome.permissions.onRemoved];
    for (const event of events) event.addListener(refresh);
    refresh();
    return () => events.forEach((event) => void event.removeListener(refresh));
  }, [granted]);
  const revoke = (origin: string) => attempt(chrome.permissions.remove({ origins: [origin] }));
  return (
    <>
      <Section title={t("Allowed sites")} hint={t("These get your details without asking.")}>
        <ul class="chips">
          {settings.value.allow.map((site) => (
            <Chip
              key={site}
              label={site}
              remove={() => changeSettings(listed("allow", false, site))}
            />
          ))}
        </ul>
        <Form
          class="row end wrap"
          submit={({ site = "" }) => changeChecked(listed("allow", true, site.trim()))}
        >
          <Field label={t("Site")} name="site" placeholder="shop.example" required />
          <button type="submit">{t("Add site")}</button>
        </Form>
      </Section>
      <Section
        title={t("Access")}
        hint={t("MaskAgent can read these, and asks for others when it needs them.")}
      >
        <ul class="chips">
          {granted.value
            .filter((origin) => origin !== EVERYWHERE)
            .map((origin) => (
              <Chip
                key={origin}
                label={origin.replace(/^\w+:\/\/|\/\*$/g, "")}
                remove={() => revoke(origin)}
              />
            ))}
        </ul>
        <Switch
          label={t("Access to all sites")}
          hint={t("For pictures, downloads, and frames from other sites, such as payment fields.")}
          on={granted.value.includes(EVERYWHERE)}
          change={(on) => (on ? attempt(request(EVERYWHERE)) : revoke(EVERYWHERE))}
        />
      </Section>
    </>
  );
}

async function setSearch({ url = "" }: Record<string, string>): Promise<void> {
  if (URL.canParse(url) && url.startsWith("http")) await request(serverPattern(url));
  await changeChecked({ searchUrl: url.trim() });
}

function Tools() {
  const { off, searchUrl } = settings.value;
  async function change(name: string, on: boolean): Promise<void> {
    if (name === "fetch" && on && !(await request(EVERYWHERE))) return;
    await changeSettings(listed("off", !on, name));
  }
  return (
    <Section title={t("Tools")}>
      <details class="stack">
        <summary>{t("A switch for each tool")}</summary>
        {[...ACTIONS, [READ_PREVIEW.name, t("Read the source of the HTML preview.")]].map(
          ([name = "", hint = ""]) => (
            <Switch
              key={name}
              label={name}
              hint={translated(hint)}
              on={!off.includes(name)}
              change={(on) => attempt(change(name, on))}
            />
          ),
        )}
      </details>
      <Form class="row end wrap" submit={setSearch}>
        <Field label={t("SearXNG server, for web search")} name="url" value={searchUrl} />
        <button type="submit">{t("Set")}</button>
      </Form>
    </Section>
  );
}

export function Settings() {
  const { readOnly, confirmSubmits, vision, maxSteps, maxTabs, theme } = settings.value;
  const setVision = async (vision: boolean) =>
    (!vision || (await request(EVERYWHERE))) && changeSettings({ vision });
  return (
    <>
      <ModelSettings />
      <Section title={t("Runs")}>
        <Switch
          label={t("Read only")}
          hint={t(
            "The model can read, scroll and follow links, and can neither enter nor send anything.",
          )}
          on={readOnly}
          change={(on) => changeSettings({ readOnly: on })}
        />
        <Switch
          label={t("Ask before sending anything")}
          hint={t("Otherwise you are asked only before what looks like paying or deleting.")}
          on={confirmSubmits}
          change={(on) => changeSettings({ confirmSubmits: on })}
        />
        <Switch
          label={t("Vision")}
          hint={t(
            "The model also gets a masked picture at each step. It needs access to all sites.",
          )}
          on={vision}
          change={(on) => attempt(setVision(on))}
        />
        <div class="row">
          <Field
            label={t("Step limit")}
            type="number"
            min={1}
            max={200}
            required
            value={maxSteps}
            change={(value) => changeSettings({ maxSteps: Number(value) })}
          />
          <Field
            label={t("Tabs allowed")}
            type="number"
            min={1}
            max={20}
            required
            value={maxTabs}
            change={(value) => changeSettings({ maxTabs: Number(value) })}
          />
        </div>
      </Section>
      <Masking />
      <Patterns />
      <Sites />
      <Tools />
      <Encryption />
      <Section title={t("Appearance")}>
        <label class="field">
          {t("Theme")}
          <select
            value={theme}
            onChange={({ currentTarget }) =>
              changeSettings({ theme: currentTarget.value as Stored["theme"] })
            }
          >
            <option value="system">{t("Like the system")}</option>
            <option value="light">{t("Light")}</option>
            <option value="dark">{t("Dark")}</option>
          </select>
        </label>
      </Section>
    </>
  );
}
