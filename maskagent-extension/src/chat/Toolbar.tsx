// The buttons under the message box, which attach from the page or open the preview.

import { useSignal } from "@preact/signals";
import {
  AppWindow,
  Camera,
  GalleryVertical,
  Plug,
  SquareMousePointer,
  TextCursorInput,
} from "lucide";
import { running } from "../agent/running.js";
import { capture } from "../page/masks.js";
import { mode, toggleMode } from "../page/modes.js";
import { openPreview, sourcesOf } from "../preview/link.js";
import { chat } from "../state/chats.js";
import { attempt, show } from "../state/panel.js";
import { settings } from "../state/settings.js";
import { IconButton } from "../ui/controls.js";
import { t } from "../ui/language.js";

function previewLatest(): Promise<void> {
  const { id, messages } = chat.value;
  const latest = messages.findLast((message) => sourcesOf(message).length > 0);
  return openPreview(id, latest && sourcesOf(latest).at(-1));
}

export function Toolbar() {
  const isCapturing = useSignal(false);
  const disabled = running.value !== null || isCapturing.value;
  const toggle = (name: "pick" | "edit") => ({
    disabled,
    pressed: mode.value?.name === name,
    onClick: () => attempt(toggleMode(name)),
  });
  const picture = (fullPage: boolean) => ({
    disabled,
    onClick() {
      isCapturing.value = true;
      attempt(capture(fullPage).finally(() => (isCapturing.value = false)));
    },
  });
  return (
    <div class="row tools">
      <IconButton icon={SquareMousePointer} label={t("Pick an element")} {...toggle("pick")} />
      <IconButton icon={Camera} label={t("Capture the viewport")} {...picture(false)} />
      <IconButton icon={GalleryVertical} label={t("Capture the full page")} {...picture(true)} />
      <IconButton icon={TextCursorInput} label={t("Edit the page's text")} {...toggle("edit")} />
      <IconButton
        icon={AppWindow}
        label={t("Open the HTML preview")}
        onClick={() => attempt(previewLatest())}
      />
      {settings.value.mcp.length > 0 && (
        <IconButton
          icon={Plug}
          label={t("Attach from an MCP server")}
          onClick={() => show("mcp")}
        />
      )}
    </div>
  );
}
