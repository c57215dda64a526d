// Follows a run: shows what it does, and stores that as it goes, so that a closed panel or browser loses nothing.

import type { AgentOptions, Step } from "maskagent";
import { followReply } from "../preview/link.js";
import { changeChat, changeMessage, chatById, saveToDisk } from "../state/chats.js";
import type { StepLine } from "../state/records.js";
import { t } from "../ui/language.js";
import { note } from "./audits.js";
import { lookIntoRun } from "./options.js";
import { type Answer, liveAnswer, NO_ANSWER, type Running, say } from "./running.js";
import { doing, stepLine } from "./wording.js";

/** In milliseconds, between two showings of a reply that is arriving, and between two storings. */
const SHOWING_PACE = 50;
const STORING_PACE = 1000;

/** Calls `work` some time after it is asked to, and once for all the times that it was asked meanwhile. */
function paced(milliseconds: number, ended: AbortSignal, work: () => unknown): () => void {
  let isDue = false;
  return () => {
    if (isDue) return;
    isDue = true;
    setTimeout(() => {
      isDue = false;
      if (!ended.aborted) work();
    }, milliseconds);
  };
}

export function follow(
  run: Running,
  ended: AbortSignal,
): { listeners: AgentOptions; answer(): Answer } {
  const { chat, reply } = run;
  let answer = NO_ANSWER;
  const show = paced(SHOWING_PACE, ended, () => {
    liveAnswer.value = answer;
    void followReply(chat, { live: answer.masked });
  });
  const store = paced(STORING_PACE, ended, () =>
    changeMessage(chat, reply, () => answer).then(() => saveToDisk(chat)),
  );
  const addStep = (line: StepLine) =>
    changeMessage(chat, reply, ({ steps = [] }) => ({
      steps: [...steps.filter(({ state }) => state === "ok" || state === "failed"), line],
    }));
  async function endStep(step: Step): Promise<void> {
    await addStep(stepLine(step));
    // Without the details, a model would go on to send an empty form, or fill it with inventions.
    if (step.outcome.failure?.decision === "no_own_data")
      run.stop(t("Nothing was filled in from your details, because you did not allow it."));
  }
  async function countMasked(): Promise<void> {
    const masked = await lookIntoRun(run, (guard) => guard.masked);
    if (!ended.aborted) await changeChat(chat, () => ({ masked }));
  }
  const listeners: AgentOptions = {
    onEvent: ({ type }) => type === "thinking" && say(t("The model is thinking")),
    onPiece({ text, written }) {
      answer = { text: answer.text + text, masked: answer.masked + written };
      say(t("Answering"));
      show();
      store();
    },
    async onProgress(saved) {
      await changeChat(chat, () => ({ saved }));
      await saveToDisk(chat);
      void countMasked().catch(() => {});
    },
    async onAudit(entry) {
      // A run outlasts its deleted chat for a moment, and must leave no log of it.
      if (chatById(chat)) note(reply, entry);
      if (entry.type === "request") say(t("Waiting for the model"));
      if (entry.type === "action" && entry.action.type !== "DONE") {
        say(doing(entry.action));
        await addStep({ text: doing(entry.action), state: "unknown" });
      } else if (entry.type === "step" && entry.step.action?.type !== "DONE") {
        await endStep(entry.step);
      }
    },
  };
  return { listeners, answer: () => answer };
}
