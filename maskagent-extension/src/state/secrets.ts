// Tells the secrets from other values, and takes them out of a chat before it is saved or exported.

import { createGuard, type Guard } from "maskagent";
import type { Chat, Detail, Settings } from "./records.js";

export function asData(details: Detail[]): Record<string, string> {
  return Object.fromEntries(details.map(({ key, value }) => [key, value]));
}

/** The keys of the passwords, codes, keys and cards. */
export async function secretKeys(details: Detail[]): Promise<string[]> {
  const secret: Detail[] = [];
  // Each detail is checked alone: beside a card's code "123", "123 Main Street" would count as secret.
  for (const detail of details) {
    const guard = await createGuard(null, { data: { [detail.key]: detail.value } });
    if (guard.hidden()[0]?.value !== detail.value) secret.push(detail);
    await guard.close();
  }
  const holdsOne = (detail: Detail) =>
    secret.some(
      (one) => one === detail || (one.value.length > 5 && detail.value.includes(one.value)),
    );
  return details.filter(holdsOne).map(({ key }) => key);
}

/** Works with a chat's vault, outside any run. A detail that it had and `details` lacks is withdrawn. */
export async function withVault<T>(
  { saved }: Pick<Chat, "saved">,
  details: Detail[],
  { exclude, patterns, terms, keep }: Settings,
  work: (guard: Guard) => T,
): Promise<T> {
  const options = {
    saved,
    data: asData(details),
    storedProfile: true,
    exclude,
    patterns,
    terms,
    keep,
  };
  const guard = await createGuard(null, options);
  try {
    return work(guard);
  } finally {
    await guard.close();
  }
}

/** A chat as it may go to a disk. Only the fields that are named here do. */
export function withoutSecrets(chat: Chat, guard: Guard): Chat {
  const safe = (text: string) => guard.withoutSecrets(text);
  const maybe = (text?: string) => text && safe(text);
  return {
    id: chat.id,
    title: maybe(chat.title),
    updated: chat.updated,
    agent: chat.agent,
    tabs: [],
    masked: chat.masked,
    saved: chat.saved && guard.save({ secrets: false }),
    messages: chat.messages.map((message) => ({
      id: message.id,
      from: message.from,
      text: safe(message.text),
      masked: maybe(message.masked),
      attached: message.attached?.map(safe),
      steps: message.steps?.map(({ text, state }) => ({ text: safe(text), state })),
      notes: message.notes?.map(safe),
      problem: maybe(message.problem),
      open: message.open,
    })),
  };
}
