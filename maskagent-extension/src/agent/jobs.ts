// What the user can start: a message, a replay, and the compression of a chat.

import type { Recording, ServedModel } from "maskagent";
import { restrictionOf } from "maskagent/chrome";
import { obtain, obtainCamera, serverPattern } from "../page/access.js";
import { endMode } from "../page/modes.js";
import { currentTab, hostOf, isOwnPage, loadAfresh, refreshTabs } from "../page/tabs.js";
import { previewTool } from "../preview/link.js";
import { agents, shownName } from "../state/agents.js";
import { changeChat, chat, newChat, saveToDisk } from "../state/chats.js";
import { type Attached, attached, draft, show } from "../state/panel.js";
import type { Chat } from "../state/records.js";
import { settings } from "../state/settings.js";
import { t, translated } from "../ui/language.js";
import { mcpTools } from "./mcp.js";
import { checkModel, readiness, servedModel, serverUrl } from "./model.js";
import { holding } from "./options.js";
import { turn } from "./turn.js";

/** By a reply's id, what was attached to its message and what the model remembered before it, for another try. */
const sentWith = new Map<string, { items: Attached[]; saved: Chat["saved"] }>();

async function reachModel(signal: AbortSignal): Promise<ServedModel> {
  const url = serverUrl();
  if (
    !(await obtain(
      serverPattern(url),
      t("MaskAgent needs access to the model server at $1.", hostOf(url)),
      signal,
    ))
  ) {
    throw new Error(t("MaskAgent has no access to the model server"));
  }
  if (readiness.value.state !== "ready") void checkModel();
  return servedModel();
}

/** Takes a leading "@Name" off the draft, and makes that agent the chat's. */
async function adoptNamedAgent(): Promise<void> {
  const text = draft.value.trimStart();
  const [named] = agents.value
    .flatMap(({ name }) =>
      [name, shownName(name)].map((typed) => ({ name, mention: `@${typed} ` })),
    )
    .filter(({ mention }) => text.toLowerCase().startsWith(mention.toLowerCase()))
    .sort((a, b) => b.mention.length - a.mention.length);
  if (!named) return;
  draft.value = text.slice(named.mention.length);
  await changeChat(chat.value.id, () => ({ agent: named.name }));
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
    throw new Error(t("“$1” is from another page: go back to it, or remove that", stale.label));
  const restriction = tab && restrictionOf(tab.url);
  const hasPage = tab && !restriction && preset?.page !== false;
  const attachments = items.map(({ attachment }) => attachment);
  await turn(
    id,
    {
      said: { text, attached: items.map(({ label }) => label) },
      tab: hasPage ? tab : undefined,
      async prepare({ id }, notes, signal) {
        if (agent && !preset)
          throw new Error(t("There is no agent “$1” any more: clear it, or choose another", agent));
        if (restriction && !isOwnPage(tab) && preset?.page !== false)
          notes.push(t("$1, so the model got no page.", translated(restriction)));
        const model = await reachModel(signal);
        const canSee = readiness.value.info?.vision !== false;
        const vision =
          Boolean(hasPage) && settings.value.vision && canSee && (await obtainCamera(signal));
        if (hasPage && settings.value.vision && !canSee)
          notes.push(t("This model cannot see pictures, so it got only text."));
        const mcp = await mcpTools();
        notes.push(...mcp.notes);
        return { model, preset, vision, tools: [...mcp.tools, ...(await previewTool(id))] };
      },
      start: (agent, signal) => agent.chat(text, { attachments, signal }),
    },
    (reply, { saved }) => {
      sentWith.set(reply, { items, saved });
      if (draft.value.trim() === text) draft.value = "";
      attached.value = [];
    },
  );
}

/** Takes the last message and its failed reply out of the chat, and puts the message back to be sent. */
export async function takeBack(): Promise<void> {
  const [said, reply] = chat.value.messages.slice(-2);
  const sent = reply && sentWith.get(reply.id);
  if (!said || !sent) return;
  draft.value = [said.text, draft.value].join("\n").trim();
  attached.value = [...sent.items, ...attached.value];
  const { id } = chat.value;
  await holding(id, () =>
    changeChat(id, ({ messages }) => ({
      messages: messages.filter((message) => message.id !== said.id && message.id !== reply.id),
      saved: sent.saved,
    })),
  );
  await saveToDisk(id);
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
  if (!tab) throw new Error(t("There is no tab"));
  // In a chat of its own, it cannot reach the tabs of an earlier task.
  newChat();
  show("chat");
  await turn(chat.value.id, {
    said: { text: t("Replay: $1", name) },
    tab,
    data,
    whenStopped: t("Stopped. To finish the task, replay the recording again."),
    async prepare(_chat, _notes, signal) {
      const model = withModel ? await reachModel(signal) : undefined;
      if (recording.url) await loadAfresh(tab.id, recording.url, signal);
      return {
        model,
        tools: (await mcpTools()).tools,
      };
    },
    start: (agent, signal) => agent.replay(recording, { signal }),
  });
}

export function compress(id: string): Promise<void> {
  return turn(id, {
    said: { text: t("Compress this chat") },
    prepare: async (_chat, _notes, signal) => ({ model: await reachModel(signal) }),
    async start(agent, signal) {
      await agent.compress({ signal });
      return t("From here on, the model has a summary in place of the messages above.");
    },
  });
}
