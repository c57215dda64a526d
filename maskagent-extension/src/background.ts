// The service worker only opens the panel, where all the work is done. It listens for no message.

// Unlike `openPanelOnActionClick`, this grants `activeTab`, so the first page needs no prompt.
chrome.action.onClicked.addListener(({ windowId }) => chrome.sidePanel.open({ windowId }));
