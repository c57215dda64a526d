// One run in a chat: an agent is made from the chat's vault, works, and leaves its vault in the chat.

import { effect, signal } from "@preact/signals";
import {
  type Agent,
  type AgentOptions,
  type Confirmation,
  createAgent,
  MaskAgentError,
  type Run,
} from "maskagent";
import { chromeTab } from "maskagent/chrome";
import { obtainSite } from "../page/access.js";
import type { Tab } from "../page/tabs.js";
import { followReply } from "../preview/link.js";
import { changeChat, changeMessage, chatById, saveToDisk } from "../state/chats.js";
import type { Chat, Entry, Message, StepLine } from "../state/records.js";
import { changeSettings, listed, settings } from "../state/settings.js";
import { messageOf, sentence } from "../ui/errors.js";
import { note } from "./audits.js";
import { guardOptions, holding, remember } from "./options.js";
import { prompt } from "./prompts.js";
import { doing, outcomeOf, problemOf, stepLine } from "./wording.js";

/** In milliseconds, between two showings of a reply that is arriving. */
const PACE = 50;

export type Verdict = "deny" | "once" | "always";

export const running = signal<{ chat: string; reply: string; tab?: Tab; stop(): void } | null>(
  null,
);
// A run ends with its chat, in whichever window that is deleted.
effect(() => {
  if (running.value && !chatById(running.value.chat)) running.value.stop();
});

export const status = signal({ text: "", since: 0 });
/** The reply so far, with the real values. It is stored only with the vault that knows them. */
export const liveText = signal("");

export interface Job {
  /** The user's message, as the chat shows it. */
  said: Pick<Message, "text" | "attached">;
  tab?: Tab;
  /** It may ask for access, and adds to the notes. */
  prepare(chat: Chat, notes: string[], signal: AbortSignal): Promise<AgentOptions>;
  start(agent: Agent, signal: AbortSignal): Run | Promise<string>;
}

function say(text: string): void {
  if (status.value.text !== text) status.value = { text, since: Date.now() };
}

/** Whether it is about the user's details going to a site, which the settings can remember. */
export const isAboutDetails = ({ reason, ownData }: Confirmation) =>
  reason === "other_site" && ownData;

const confirm: AgentOptions["confirm"] = async (confirmation, { signal }) => {
  const verdict = (await prompt<Verdict>({ type: "confirm", confirmation }, signal)) ?? "deny";
  if (!isAboutDetails(confirmation)) return verdict === "always" ? verdict : verdict === "once";
  // The card asks about all of the user's details at once, for the length of the task.
  if (verdict === "deny") return "no_own_data";
  if (verdict === "always" && !confirmation.site.includes("about:"))
    await changeSettings(listed("allow", true, confirmation.site));
  return "all_own_data";
};

function listeners(chat: string, reply: string): AgentOptions & { written(): string } {
  let text = "";
  let isDue = false;
  const steps = (change: (ended: StepLine[]) => StepLine[]) =>
    changeMessage(chat, reply, (message) => ({
      steps: change(message.steps?.filter(({ state }) => state !== "unknown") ?? []),
    }));
  return {
    written: () => text,
    onEvent: ({ type }) => type === "thinking" && say("The model is thinking"),
    onText(piece) {
      text += piece;
      say("Answering");
      if (isDue) return;
      isDue = true;
      setTimeout(() => {
        isDue = false;
        if (running.value?.reply !== reply) return;
        liveText.value = text;
        void followReply(chat, { live: text });
      }, PACE);
    },
    async onAudit(entry: Entry) {
      // A run outlasts its deleted chat for a moment, and must leave no log of it.
      if (chatById(chat)) note(reply, entry);
      if (entry.type === "request") say("Waiting for the model");
      if (entry.type === "action" && entry.action.type !== "DONE") {
        say(doing(entry.action));
        // Stored before it is done, so that a panel that is closed meanwhile leaves word of it.
        await steps((ended) => [...ended, { text: doing(entry.action), state: "unknown" }]);
      } else if (entry.type === "step" && entry.step.action?.type !== "DONE") {
        await steps((ended) => [...ended, stepLine(entry.step)]);
      }
    },
  };
}

async function work(
  chat: Chat,
  reply: string,
  job: Job,
  signal: AbortSignal,
): Promise<Partial<Message>> {
  const notes: string[] = [];
  const { written, ...heard } = listeners(chat.id, reply);
  let agent: Agent | undefined;
  try {
    const prepared = await job.prepare(chat, notes, signal);
    await changeMessage(chat.id, reply, () => ({ notes }));
    const page =
      job.tab &&
      chromeTab(job.tab.id, {
        requestAccess: (url) => obtainSite(url, signal),
        onOpen: (id) => void changeChat(chat.id, ({ tabs }) => ({ tabs: [...tabs, id] })),
      });
    agent = await createAgent(page ?? null, {
      ...guardOptions(chat),
      ...heard,
      maxSteps: settings.value.maxSteps,
      language: navigator.language,
      confirm,
      ask: (question, { signal }) => prompt({ type: "question", question }, signal),
      ...prepared,
    });
    const result = await job.start(agent, signal);
    if (typeof result === "string") return { notes: [...notes, result] };
    const last = result.steps.at(-1)?.action;
    const recording = result.status === "complete" ? agent.recording() : undefined;
    return {
      text: result.answer ?? (written() || (result.status === "complete" ? "Done." : "")),
      masked: last?.type === "DONE" ? (last.answer ?? undefined) : undefined,
      problem: outcomeOf(result),
      recording: recording?.steps.length ? recording : undefined,
    };
  } catch (error) {
    const problem = error instanceof MaskAgentError ? problemOf(error) : sentence(messageOf(error));
    return { problem: signal.aborted ? "Stopped." : problem };
  } finally {
    if (agent) await remember(chat.id, agent).catch(() => {});
  }
}

/** `began` is called once the message is in the chat. */
export async function turn(id: string, job: Job, began?: (reply: string) => void): Promise<void> {
  if (running.value) throw new Error("Another run is under way: stop it first");
  const reply = crypto.randomUUID();
  const stop = new AbortController();
  running.value = { chat: id, reply, tab: job.tab, stop: () => stop.abort() };
  try {
    await holding(id, async (chat) => {
      liveText.value = "";
      say(job.tab ? "Reading the page" : "Starting");
      const pair: Message[] = [
        { id: crypto.randomUUID(), from: "user", ...job.said },
        { id: reply, from: "agent", text: "", open: true },
      ];
      const stored = changeChat(id, ({ messages }) => ({
        messages: [...messages, ...pair],
        updated: Date.now(),
      }));
      began?.(reply);
      await stored;
      const outcome = await work(chat, reply, job, stop.signal);
      await changeMessage(id, reply, () => ({ ...outcome, open: undefined }));
      await followReply(id, { masked: outcome.masked });
    });
  } finally {
    stop.abort();
    running.value = null;
    say("");
  }
  await saveToDisk(id);
}
