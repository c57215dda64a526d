// One run in a chat: an agent is made from the chat's vault, works, and leaves its vault in the chat.

import { type Agent, type AgentOptions, createAgent, type Run } from "maskagent";
import { chromeTab } from "maskagent/chrome";
import { obtainSite } from "../page/access.js";
import type { Tab } from "../page/tabs.js";
import { followReply } from "../preview/link.js";
import { changeChat, changeMessage, saveToDisk } from "../state/chats.js";
import { profile } from "../state/profile.js";
import type { Chat, Message } from "../state/records.js";
import { asData } from "../state/secrets.js";
import { settings } from "../state/settings.js";
import { t } from "../ui/language.js";
import { confirm } from "./confirming.js";
import { follow } from "./following.js";
import { guardOptions, holding, remember } from "./options.js";
import { prompt } from "./prompts.js";
import { liveAnswer, NO_ANSWER, type Running, running, say } from "./running.js";
import { watchOver } from "./watching.js";
import { outcomeOf, problemOf } from "./wording.js";

export interface Job {
  /** The user's message, as the chat shows it. */
  said: Pick<Message, "text" | "attached">;
  tab?: Tab;
  /** Details that take the place of the user's own. */
  data?: Record<string, string>;
  /** What the reply says if the user stops it. */
  whenStopped?: string;
  /** It may ask for access, and adds to the notes. */
  prepare(chat: Chat, notes: string[], signal: AbortSignal): Promise<AgentOptions>;
  start(agent: Agent, signal: AbortSignal): Run | Promise<string>;
}

async function work(
  chat: Chat,
  run: Running,
  job: Job,
  signal: AbortSignal,
): Promise<Partial<Message>> {
  const notes: string[] = [];
  const ended = new AbortController();
  const { listeners, answer } = follow(run, ended.signal);
  let agent: Agent | undefined;
  try {
    const prepared = await job.prepare(chat, notes, signal);
    await changeMessage(chat.id, run.reply, () => ({ notes }));
    const page =
      job.tab &&
      chromeTab(job.tab.id, {
        requestAccess: (url) => obtainSite(url, signal),
        onOpen: (id) => void changeChat(chat.id, ({ tabs }) => ({ tabs: [...tabs, id] })),
      });
    agent = await createAgent(page ?? null, {
      ...guardOptions(chat),
      data: run.data,
      ...listeners,
      maxSteps: settings.value.maxSteps,
      language: navigator.language,
      confirm: (confirmation, { signal }) => confirm(run, confirmation, signal),
      ask: (question, { signal }) => prompt({ type: "question", question }, signal),
      ...prepared,
    });
    const result = await job.start(agent, signal);
    if (typeof result === "string") return { notes: [...notes, result] };
    const last = result.steps.at(-1)?.action;
    const masked = last?.type === "DONE" ? last.answer : undefined;
    const isComplete = result.status === "complete";
    const recording = isComplete ? agent.recording() : undefined;
    const unanswered = answer().text || !isComplete ? answer() : { text: t("Done.") };
    return {
      ...(result.answer && masked ? { text: result.answer, masked } : unanswered),
      problem: result.status === "cancelled" ? signal.reason : outcomeOf(result),
      recording: recording?.steps.length ? recording : undefined,
    };
  } catch (error) {
    return { problem: signal.aborted ? signal.reason : problemOf(error) };
  } finally {
    ended.abort();
    if (agent) await remember(chat.id, agent).catch(() => {});
  }
}

/** `began` is called once the message is in the chat, with the chat as it was before. */
export async function turn(
  id: string,
  job: Job,
  began?: (reply: string, before: Chat) => void,
): Promise<void> {
  if (running.value) throw new Error(t("Another run is under way: stop it first"));
  const reply = crypto.randomUUID();
  const stop = new AbortController();
  const run: Running = {
    chat: id,
    reply,
    tab: job.tab,
    data: { ...asData(profile.value), ...job.data },
    stop: (why = job.whenStopped ?? t("Stopped.")) => stop.abort(why),
  };
  running.value = run;
  liveAnswer.value = NO_ANSWER;
  const stopWatching = watchOver(run);
  try {
    await holding(id, async (chat) => {
      say(job.tab ? t("Reading the page") : t("Starting"));
      const pair: Message[] = [
        { id: crypto.randomUUID(), from: "user", ...job.said },
        { id: reply, from: "agent", text: "", open: true },
      ];
      const updated = Date.now();
      const stored = changeChat(id, ({ messages }) => ({
        messages: [...messages, ...pair],
        updated,
      }));
      began?.(reply, chat);
      await stored;
      const outcome = await work(chat, run, job, stop.signal);
      await changeMessage(id, reply, () => ({ ...outcome, open: undefined }));
      await followReply(id, { masked: outcome.problem ? undefined : outcome.masked });
    });
  } finally {
    stopWatching();
    run.stop();
    running.value = null;
    say("");
  }
  await saveToDisk(id);
}
