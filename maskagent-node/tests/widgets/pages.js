// Serves pages with the real libraries from node_modules.

import { readFile } from "node:fs/promises";
import { extname } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";
import { serve } from "../servers.js";

const MODULES = new URL("../../../node_modules/", import.meta.url);
const TYPES = { ".js": "text/javascript", ".css": "text/css" };
const MOUNT = `import { useState } from "react"; import { createRoot } from "react-dom/client";
  const mount = (App) => createRoot(form).render(<App />);`;

export const script = (path, code = "") =>
  `<script src="/npm/${path}"></script><script>${code}</script>`;
export const style = (path) => `<link rel=stylesheet href="/npm/${path}">`;
/** A step that must fail with this message. */
export const failure = (step, message) => Object.assign([...step], { message });

async function bundle(module) {
  const stdin = { contents: MOUNT + module, loader: "jsx", resolveDir: fileURLToPath(MODULES) };
  const define = { "process.env.NODE_ENV": '"production"', global: "window" };
  const built = await build({ stdin, bundle: true, write: false, jsx: "automatic", define });
  return built.outputFiles[0].text;
}

/** The address of a form with this markup in it, or with what this JSX module draws. */
export function servePage(t, { html = "", module }) {
  return serve(t, async ({ url }, _, response) => {
    const path = url.split("?")[0];
    response.setHeader("content-type", `${TYPES[extname(path)] ?? "text/html"}; charset=utf-8`);
    if (path === "/module.js") return response.end(module && (await bundle(module)));
    if (!path.startsWith("/npm/")) {
      return response.end(
        `<!doctype html><form id=form>${html}</form><script src=/module.js></script>`,
      );
    }
    response.end(await readFile(new URL(path.slice("/npm/".length), MODULES)).catch(() => ""));
  });
}
