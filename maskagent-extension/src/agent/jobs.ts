// What the user can start: a message, a replay, and the compression of a chat.

import type { Attachment, Recording, ServedModel } from "maskagent";
import { restrictionOf } from "maskagent/chrome";
import { obtain, obtainCamera, serverPattern } from "../page/access.js";
import { endMode } from "../page/modes.js";
import { currentTab, hostOf, isOwnPage, load, refreshTabs } from "../page/tabs.js";
import { previewTool } from "../preview/link.js";
import { agents } from "../state/agents.js";
import { changeChat, chat } from "../state/chats.js";
import { type Attached, attached, draft, show } from "../state/panel.js";
import { profileData } from "../state/profile.js";
import type { Chat } from "../state/records.js";
import { settings } from "../state/settings.js";
import { mcpTools } from "./mcp.js";
import { checkModel, readiness, servedModel, serverUrl } from "./model.js";
import { turn } from "./turn.js";

/** By a reply's id, what was attached to its message, for another try. */
const sentWith = new Map<string, Attached[]>();

async function reachModel(signal: AbortSignal): Promise<ServedModel> {
  const url = serverUrl();
  if (
    !(await obtain(
      serverPattern(url),
      `MaskAgent needs access to the model server at ${hostOf(url)}.`,
      signal,
    ))
  ) {
    throw new Error("MaskAgent has no access to the model server");
  }
  if (readiness.value.state !== "ready") void checkModel();
  return servedModel();
}

/** A turn whose panel was closed is not in the model's memory, and must not be done twice. */
function interrupted({ messages }: Chat): Attachment[] {
  const [said, reply] = messages.slice(-2);
  if (!said || !reply?.open || !reply.steps?.length) return [];
  const steps = reply.steps.map(({ text, state }) =>
    state === "unknown" ? `${text} was interrupted, and may have happened` : text,
  );
  return [
    {
      type: "text",
      name: "the turn before, which was cut short",
      text: [said.text, ...steps].join("\n"),
    },
  ];
}

/** Takes a leading "@Name" off the draft, and makes that agent the chat's. */
async function adoptNamedAgent(): Promise<void> {
  const text = draft.value.trimStart();
  const [agent] = agents.value
    .map(({ name }) => name)
    .filter((name) => text.toLowerCase().startsWith(`@${name.toLowerCase()} `))
    .sort((a, b) => b.length - a.length);
  if (!agent) return;
  draft.value = text.slice(`@${agent} `.length);
  await changeChat(chat.value.id, () => ({ agent }));
}

export async function send(): Promise<void> {
  await adoptNamedAgent();
  const { id, agent } = chat.value;
  const text = draft.value.trim();
  const items = attached.value;
  if (!text) return;
  await Promise.all([endMode(), refreshTabs()]);
  const preset = agents.value.find(({ name }) => name === agent);
  const tab = currentTab.value;
  const stale = items.find(({ from }) => from && (from.id !== tab?.id || from.url !== tab.url));
  if (stale)
    throw new Error(`“${stale.label}” is from another page: go back to it, or remove that`);
  const restriction = tab && restrictionOf(tab.url);
  const hasPage = tab && !restriction && preset?.page !== false;
  const attachments = [...interrupted(chat.value), ...items.map(({ attachment }) => attachment)];
  await turn(
    id,
    {
      said: { text, attached: items.map(({ label }) => label) },
      tab: hasPage ? tab : undefined,
      async prepare({ id }, notes, signal) {
        if (agent && !preset)
          throw new Error(`There is no agent “${agent}” any more: clear it, or choose another`);
        if (restriction && !isOwnPage(tab) && preset?.page !== false)
          notes.push(`${restriction}, so the model got no page.`);
        const model = await reachModel(signal);
        const canSee = readiness.value.info?.vision !== false;
        const vision =
          Boolean(hasPage) && settings.value.vision && canSee && (await obtainCamera(signal));
        if (hasPage && settings.value.vision && !canSee)
          notes.push("This model cannot see pictures, so it got only text.");
        const mcp = await mcpTools();
        notes.push(...mcp.notes);
        return { model, preset, vision, tools: [...mcp.tools, ...(await previewTool(id))] };
      },
      start: (agent, signal) => agent.chat(text, { attachments, signal }),
    },
    (reply) => {
      sentWith.set(reply, items);
      if (draft.value.trim() === text) draft.value = "";
      attached.value = [];
    },
  );
}

/** Takes the last message and its failed reply out of the chat, and puts the message back to be sent. */
export async function takeBack(): Promise<void> {
  const [said, reply] = chat.value.messages.slice(-2);
  if (!said || !reply) return;
  draft.value = [said.text, draft.value].join("\n").trim();
  attached.value = [...(sentWith.get(reply.id) ?? []), ...attached.value];
  await changeChat(chat.value.id, ({ messages }) => ({ messages: messages.slice(0, -2) }));
}

export const canTakeBack = (reply: string) => sentWith.has(reply);

export async function replay(
  name: string,
  recording: Recording,
  data: Record<string, string>,
  withModel: boolean,
): Promise<void> {
  await Promise.all([endMode(), refreshTabs()]);
  const tab = currentTab.value;
  if (!tab) throw new Error("There is no tab");
  show("chat");
  await turn(chat.value.id, {
    said: { text: `Replay: ${name}` },
    tab,
    async prepare(_chat, _notes, signal) {
      const model = withModel ? await reachModel(signal) : undefined;
      if (recording.url && recording.url !== tab.url) await load(tab.id, recording.url, signal);
      return {
        model,
        data: { ...profileData(), ...data },
        tools: (await mcpTools()).tools,
      };
    },
    start: (agent, signal) => agent.replay(recording, { signal }),
  });
}

export function compress(id: string): Promise<void> {
  return turn(id, {
    said: { text: "Compress this chat" },
    prepare: async (_chat, _notes, signal) => ({ model: await reachModel(signal) }),
    async start(agent, signal) {
      await agent.compress({ signal });
      return "From here on, the model has a summary in place of the messages above.";
    },
  });
}
