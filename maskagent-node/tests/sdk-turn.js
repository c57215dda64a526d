// The twin of maskagent-py/tests/sdk_turn.py, whose test runs it.

import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import Anthropic from "@anthropic-ai/sdk";
import { createRedactor, loadRedactor, maskingFetch } from "maskagent";
import OpenAI from "openai";

const SCHEMA = { type: "object", properties: { email: { type: "string" } } };

const TURNS = {
  async chat(client, history, result) {
    const tools = [{ type: "function", function: { name: "look_up", parameters: SCHEMA } }];
    const given = { model: "parrot", messages: history, tools, temperature: 0 };
    const { content, tool_calls } = await new OpenAI(client).chat.completions
      .stream(given)
      .finalMessage();
    history.push({ role: "assistant", content, tool_calls });
    history.push({ role: "tool", tool_call_id: tool_calls[0].id, content: result });
    return [content, JSON.parse(tool_calls[0].function.arguments)];
  },

  async responses(client, history, result) {
    const tools = [{ type: "function", name: "look_up", parameters: SCHEMA }];
    const given = { model: "parrot", input: history, tools, temperature: 0, stream: true };
    let [text, call] = ["", undefined];
    for await (const event of await new OpenAI(client).responses.create(given)) {
      if (event.type === "response.output_text.delta") text += event.delta;
      call = event.response?.output.find(({ type }) => type === "function_call");
    }
    history.push({ role: "assistant", content: text }, call);
    history.push({ type: "function_call_output", call_id: call.call_id, output: result });
    return [text, JSON.parse(call.arguments)];
  },

  async messages(client, history, result) {
    const anthropic = new Anthropic({ ...client, baseURL: client.baseURL.replace("/v1", "") });
    const tools = [{ name: "look_up", input_schema: SCHEMA }];
    const given = { model: "parrot", messages: history, tools, max_tokens: 200 };
    const { content } = await anthropic.messages.stream(given).finalMessage();
    const outcome = { type: "tool_result", tool_use_id: content[1].id, content: result };
    history.push({ role: "assistant", content }, { role: "user", content: [outcome] });
    return [content[0].text, content[1].input];
  },
};

const [api, url, folder, said, result] = process.argv.slice(2);
const [vault, past, key] = [
  join(folder, "vault"),
  join(folder, "history.json"),
  process.env.MASKAGENT_VAULT_KEY,
];
const redactor = await (existsSync(vault)
  ? loadRedactor(readFileSync(vault), key)
  : createRedactor());
const history = existsSync(past) ? JSON.parse(readFileSync(past)) : [];
history.push({ role: "user", content: said });
const client = { baseURL: `${url}/v1`, apiKey: "none", fetch: maskingFetch(redactor) };
console.log(JSON.stringify(await TURNS[api](client, history, result)));
writeFileSync(vault, redactor.save(key));
writeFileSync(past, JSON.stringify(history));
