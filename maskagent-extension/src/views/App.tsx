// The panel's frame: the header, the menu, and whichever page is open.

import {
  ArrowLeft,
  Bot,
  CircleUser,
  Menu,
  MessagesSquare,
  Plug,
  Repeat,
  Settings2,
  ShieldCheck,
  SquarePen,
  X,
} from "lucide";
import { h } from "preact";
import { useEffect, useErrorBoundary, useRef } from "preact/hooks";
import { prompts } from "../agent/prompts.js";
import { ChatView } from "../chat/ChatView.js";
import { PromptCard } from "../chat/Prompts.js";
import { chat, newChat, titleOf } from "../state/chats.js";
import { problem, show, type View, view } from "../state/panel.js";
import { Icon, IconButton, Problem } from "../ui/controls.js";
import { messageOf, sentence } from "../ui/errors.js";
import { t } from "../ui/language.js";
import { Agents } from "./Agents.js";
import { Chats } from "./Chats.js";
import { Mcp } from "./Mcp.js";
import { Privacy } from "./Privacy.js";
import { Profile } from "./Profile.js";
import { Recordings } from "./Recordings.js";
import { Seen } from "./Seen.js";
import { Settings } from "./Settings.js";

const PAGES = {
  chats: { title: t("Chats"), icon: MessagesSquare, body: Chats },
  privacy: { title: t("Privacy"), icon: ShieldCheck, body: Privacy },
  profile: { title: t("My details"), icon: CircleUser, body: Profile },
  agents: { title: t("Agents"), icon: Bot, body: Agents },
  recordings: { title: t("Recordings"), icon: Repeat, body: Recordings },
  mcp: { title: t("MCP servers"), icon: Plug, body: Mcp },
  settings: { title: t("Settings"), icon: Settings2, body: Settings },
};

function MenuPage() {
  return (
    <nav class="menu" aria-label={t("Pages")}>
      {Object.entries(PAGES).map(([name, { title, icon }]) => (
        <button type="button" key={name} onClick={() => show(name as keyof typeof PAGES)}>
          <Icon of={icon} />
          {title}
        </button>
      ))}
    </nav>
  );
}

function ChatHeader() {
  const count = Object.values(chat.value.masked).reduce((sum, ofKind) => sum + ofKind, 0);
  return (
    <header class="bar">
      <IconButton icon={Menu} label={t("Menu")} onClick={() => show("menu")} />
      <h1>{titleOf(chat.value)}</h1>
      <IconButton
        icon={ShieldCheck}
        label={t("Privacy: $1 masked", count)}
        onClick={() => show("privacy")}
      >
        {count > 0 && <b>{count}</b>}
      </IconButton>
      <IconButton icon={MessagesSquare} label={t("Chats")} onClick={() => show("chats")} />
      <IconButton icon={SquarePen} label={t("New chat")} onClick={newChat} />
    </header>
  );
}

function Banner() {
  return problem.value ? (
    <div class="banner row">
      <Problem text={sentence(problem.value)} />
      <IconButton icon={X} label={t("Dismiss")} onClick={() => (problem.value = "")} />
    </div>
  ) : null;
}

function Page({ shown }: { shown: View }) {
  const heading = useRef<HTMLHeadingElement>(null);
  const [error] = useErrorBoundary();
  useEffect(() => heading.current?.focus(), []);
  const { title, body } = PAGES[shown.name as keyof typeof PAGES] ?? {
    title: "MaskAgent",
    body: MenuPage,
  };
  function content() {
    if (error) return <Problem text={t("This page cannot be shown: $1", messageOf(error))} />;
    if (shown.name === "seen") return <Seen reply={shown.reply} />;
    return h(body, null);
  }
  return (
    <>
      <header class="bar">
        <IconButton icon={ArrowLeft} label={t("Back to the chat")} onClick={() => show("chat")} />
        <h1 tabIndex={-1} ref={heading}>
          {shown.name === "seen" ? t("What the model saw") : title}
        </h1>
      </header>
      <Banner />
      <main class="page">
        {prompts.value.map((prompt) => (
          <PromptCard key={prompt.id} prompt={prompt} />
        ))}
        {content()}
      </main>
    </>
  );
}

export function App() {
  if (view.value.name !== "chat") return <Page key={view.value.name} shown={view.value} />;
  return (
    <>
      <ChatHeader />
      <Banner />
      <ChatView />
    </>
  );
}
