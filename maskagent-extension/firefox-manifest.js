// Firefox's manifest, made from Chrome's.

/** @param {Record<string, any>} chrome */
export function firefoxManifest(chrome) {
  const { minimum_chrome_version, externally_connectable, side_panel, sandbox, ...shared } = chrome;
  return {
    ...shared,
    browser_specific_settings: {
      gecko: {
        id: "maskagent@maskagent.invalid",
        strict_min_version: "149.0",
        // The masked page goes to the model server that the user chooses.
        data_collection_permissions: { required: ["websiteContent"] },
      },
    },
    background: { scripts: [chrome.background.service_worker], type: "module" },
    sidebar_action: {
      default_panel: side_panel.default_path,
      default_title: chrome.name,
      default_icon: chrome.icons,
    },
    permissions: chrome.permissions.filter((/** @type {string} */ name) => name !== "sidePanel"),
    // Firefox's patterns have no port.
    host_permissions: chrome.host_permissions.map((/** @type {string} */ pattern) =>
      pattern.replace(/:\d+/, ""),
    ),
    // Without sandbox pages, the preview is under this policy too. It has styles, and no scripts.
    content_security_policy: {
      extension_pages: `${chrome.content_security_policy.extension_pages}; style-src 'self' 'unsafe-inline'; font-src data:`,
    },
  };
}
