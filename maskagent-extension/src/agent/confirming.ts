// Asks the user before a value is released, or a risky step is taken.

import type { Confirmation, Guard, Verdict } from "maskagent";
import { changeMessage } from "../state/chats.js";
import type { StepLine } from "../state/records.js";
import { changeSettings, listed } from "../state/settings.js";
import { kindLabel } from "../views/kinds.js";
import { lookIntoRun } from "./options.js";
import { prompt, type Released } from "./prompts.js";
import type { Running } from "./running.js";

export type Choice = "deny" | "once" | "always";

/** Whether it is about the user's details going to a site, which the settings can remember. */
export const isAboutDetails = ({ reason, ownData }: Confirmation) =>
  reason === "other_site" && ownData;

/** A password, card or key goes by its label. */
function released(confirmation: Confirmation, guard: Guard): Released {
  const { places } = confirmation;
  const now = places.map(([placeholder, place]) => ({
    value: guard.withoutSecrets(guard.restore(placeholder)),
    place,
  }));
  const own = isAboutDetails(confirmation) ? guard.hidden().filter(({ own }) => own) : [];
  const others = own.filter(({ placeholder }) => places.every(([named]) => named !== placeholder));
  return {
    now,
    later: others.map(
      ({ value, kind, placeholder }) => value ?? `${kindLabel(kind)} ${placeholder}`,
    ),
  };
}

function changeStep(
  { chat, reply }: Running,
  from: StepLine["state"],
  to: StepLine["state"],
): Promise<void> {
  return changeMessage(chat, reply, ({ steps }) => ({
    steps: steps?.map((step) => (step.state === from ? { ...step, state: to } : step)),
  }));
}

export async function confirm(
  run: Running,
  confirmation: Confirmation,
  signal: AbortSignal,
): Promise<Verdict> {
  await changeStep(run, "unknown", "asking");
  const values = await lookIntoRun(run, (guard) => released(confirmation, guard));
  const choice = await prompt<Choice>({ type: "confirm", confirmation, values }, signal);
  if (!choice) return false;
  await changeStep(run, "asking", "unknown");
  if (!isAboutDetails(confirmation)) return choice === "always" ? choice : choice === "once";
  // The card asks about all of the user's details at once, for the length of the task.
  if (choice === "deny") return "no_own_data";
  if (choice === "always" && !confirmation.site.includes("about:"))
    await changeSettings(listed("allow", true, confirmation.site));
  return "all_own_data";
}
