// The background script only opens the panel, where all the work is done. It listens for no message.

const { sidebarAction } = chrome as { sidebarAction?: { open(): Promise<void> } };

// Unlike `openPanelOnActionClick`, this grants `activeTab`, so the first page needs no prompt.
chrome.action.onClicked.addListener(({ windowId }) =>
  sidebarAction ? sidebarAction.open() : chrome.sidePanel.open({ windowId }),
);
