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
import { isCommon, kindLabel } from "./kinds.js";
import { ModelSettings } from "./ModelSettings.js";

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

/** A kind has one pattern, so a further one for CUSTOMER_ID becomes CUSTOMER_ID2. */
function unusedKind(name: string, patterns: Stored["patterns"]): string {
  const wanted = name.trim().toUpperCase().replace(/[ -]+/g, "_");
  let kind = wanted;
  for (let number = 2; Object.hasOwn(patterns, kind); number++) kind = `${wanted}${number}`;
  return kind;
}

function Masking() {
  const { patterns } = settings.value;
  const without = (name: string) =>
    Object.fromEntries(Object.entries(patterns).filter(([kind]) => kind !== name));
  const add = ({ name = "", pattern = "" }: Record<string, string>) =>
    changeChecked({ patterns: { ...patterns, [unusedKind(name, patterns)]: pattern } });
  return (
    <>
      <Section
        title="What to mask"
        hint="Your details and password fields are masked whatever you choose."
      >
        <Kinds kinds={OPTIONAL.filter(isCommon)} />
        <details>
          <summary>Codes and government numbers</summary>
          <Kinds kinds={OPTIONAL.filter((kind) => !isCommon(kind))} />
        </details>
      </Section>
      <Section title="Custom patterns">
        <ul class="chips">
          {Object.entries(patterns).map(([name, pattern]) => (
            <Chip
              key={name}
              label={`${name}: ${pattern}`}
              remove={() => changeSettings({ patterns: without(name) })}
            />
          ))}
        </ul>
        <Form submit={add}>
          <Field label="Kind" name="name" placeholder="CUSTOMER_ID" required />
          <Field label="Regular expression" name="pattern" placeholder="CUST-\d{4}" required />
          <button type="submit">Add pattern</button>
        </Form>
      </Section>
    </>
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
      <Section title="Allowed sites" hint="These get your details without asking.">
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
          <Field label="Site" name="site" placeholder="shop.example" required />
          <button type="submit">Add site</button>
        </Form>
      </Section>
      <Section
        title="Access"
        hint="MaskAgent can read these, and asks for others when it needs them."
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
          label="Access to all sites"
          hint="For pictures, downloads, and frames from other sites, such as payment fields."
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
    <Section title="Tools">
      <details class="stack">
        <summary>A switch for each tool</summary>
        {[...ACTIONS, [READ_PREVIEW.name, "Read the source of the HTML preview."]].map(
          ([name = "", hint]) => (
            <Switch
              key={name}
              label={name}
              hint={hint}
              on={!off.includes(name)}
              change={(on) => attempt(change(name, on))}
            />
          ),
        )}
      </details>
      <Form class="row end wrap" submit={setSearch}>
        <Field label="SearXNG server, for web search" name="url" value={searchUrl} />
        <button type="submit">Set</button>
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
      <Section title="Runs">
        <Switch
          label="Read only"
          hint="The model can read, scroll and follow links, and can neither enter nor send anything."
          on={readOnly}
          change={(on) => changeSettings({ readOnly: on })}
        />
        <Switch
          label="Ask before sending anything"
          hint="Otherwise you are asked only before what looks like paying or deleting."
          on={confirmSubmits}
          change={(on) => changeSettings({ confirmSubmits: on })}
        />
        <Switch
          label="Vision"
          hint="The model also gets a masked picture at each step. It needs access to all sites."
          on={vision}
          change={(on) => attempt(setVision(on))}
        />
        <div class="row">
          <Field
            label="Step limit"
            type="number"
            min={1}
            max={200}
            required
            value={maxSteps}
            change={(value) => changeSettings({ maxSteps: Number(value) })}
          />
          <Field
            label="Tabs allowed"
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
      <Sites />
      <Tools />
      <Section title="Appearance">
        <label class="field">
          Theme
          <select
            value={theme}
            onChange={({ currentTarget }) =>
              changeSettings({ theme: currentTarget.value as Stored["theme"] })
            }
          >
            <option value="system">Like the system</option>
            <option value="light">Light</option>
            <option value="dark">Dark</option>
          </select>
        </label>
      </Section>
    </>
  );
}
