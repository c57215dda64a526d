// Takes passwords, cards and keys out of a chat before it is saved or exported.

import { createGuard } from "maskagent";
import { profileData } from "./profile.js";
import type { Chat } from "./records.js";

/** A chat as it may go to a disk. Only the fields that are named here do. */
export async function withoutSecrets(chat: Chat): Promise<Chat> {
  const guard = await createGuard(null, { saved: chat.saved, data: profileData() });
  try {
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
  } finally {
    await guard.close();
  }
}
