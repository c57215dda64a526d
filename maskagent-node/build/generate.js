// Prints src/generated.ts, from the core's JSON Schemas.

import { compile } from "json-schema-to-typescript";
import { attempt } from "./tools.js";

/** These go between the core and an adapter or a file as they are. */
const INTERNAL = ["AuditEntry", "BrowserCall", "HttpRequest", "Key", "Recording"];
const OPTIONS = [
  "Options",
  "GuardOptions",
  "RunOptions",
  "ModelOptions",
  "SearchEngine",
  "RelayOptions",
];

/** @param {string} name */
const camel = (name) => name.replace(/_(.)/g, (_, letter) => letter.toUpperCase());

/**
 * A doc comment without Rust's links, and with options called as they are in JavaScript.
 * @param {string} text
 */
function reworded(text) {
  const unlinked = text
    .replace(/\[`(?:\w+::)?([^`]+)`\](\([^)]*\))?/g, "`$1`")
    .replaceAll("`None`", "`null`");
  return unlinked.replace(/`(\w+)`/g, (whole, name) =>
    snaked.includes(name) ? `\`${camel(name)}\`` : whole,
  );
}

/**
 * @param {any} schema
 * @param {(name: string) => string} rename
 * @returns {any}
 */
function converted(schema, rename) {
  if (Array.isArray(schema)) return schema.map((item) => converted(item, rename));
  if (schema === true) return { tsType: "unknown" };
  if (typeof schema !== "object") return schema;
  const { description, properties, required, default: _, ...rest } = schema;
  for (const key of ["items", "additionalProperties", "oneOf", "anyOf", "allOf"]) {
    if (key in rest) rest[key] = converted(rest[key], rename);
  }
  if (Object.keys(rest).length === 0) rest.tsType = "unknown";
  // Beside a description, a reference would be written out anew.
  const only = rest.allOf?.length === 1 ? rest.allOf[0].$ref : rest.$ref;
  const result = only ? { tsType: only.split("/").pop() } : rest;
  if (description) result.description = reworded(description);
  if (required) result.required = required.map(rename);
  if (properties) {
    const named = Object.entries(properties).filter(([name]) => name !== "$schema");
    result.properties = Object.fromEntries(
      named.map(([name, value]) => [rename(name), converted(value, rename)]),
    );
    result.additionalProperties = false;
  }
  return result;
}

/**
 * @param {any} schema
 * @returns {string[]}
 */
function namesIn(schema) {
  return schema.oneOf?.flatMap(namesIn) ?? Object.keys(schema.properties);
}

const printed = attempt([
  "cargo",
  "run",
  "-q",
  "--locked",
  "-p",
  "maskagent-core",
  "--features=mail,reqwest",
  "--example=schemas",
]);
if (printed === undefined) process.exit(1);
const { definitions, constants } = JSON.parse(printed);
const snaked = OPTIONS.flatMap((name) => namesIn(definitions[name]));

let source = "// Generated from the core's JSON Schemas by `make schema`. Do not edit.\n\n";
for (const name of Object.keys(definitions).sort()) {
  const schema = converted(definitions[name], INTERNAL.includes(name) ? String : camel);
  source += `${await compile(schema, name, { bannerComment: "", style: { printWidth: 100 } })}\n`;
}
constants.OPTION_NAMES = Object.fromEntries(
  OPTIONS.map((name) => [name, [...new Set(namesIn(definitions[name]).map(camel))]]),
);
for (const [name, value] of Object.entries(constants)) {
  source += `export const ${name} = ${JSON.stringify(value, null, 2)} as const;\n`;
}
process.stdout.write(source);
