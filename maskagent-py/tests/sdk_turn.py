"""One streamed turn of a chat through an official SDK, with the vault and the history in files.

It prints the reply's text and its tool call's arguments, as the SDK has put them together.
"""

import json
import sys
from pathlib import Path

import httpx2
from maskagent import Redactor, Transport

SCHEMA = {"type": "object", "properties": {"email": {"type": "string"}}}


def chat(client, history, result):
    import openai

    tools = [{"type": "function", "function": {"name": "look_up", "parameters": SCHEMA}}]
    given = {"model": "parrot", "messages": history, "tools": tools, "temperature": 0}
    with openai.OpenAI(**client).chat.completions.stream(**given) as stream:
        message = stream.get_final_completion().choices[0].message
    [call] = message.tool_calls
    function = {"name": call.function.name, "arguments": call.function.arguments}
    calls = [{"id": call.id, "type": "function", "function": function}]
    history.append({"role": "assistant", "content": message.content, "tool_calls": calls})
    history.append({"role": "tool", "tool_call_id": call.id, "content": result})
    return message.content, json.loads(call.function.arguments)


def responses(client, history, result):
    import openai

    tools = [{"type": "function", "name": "look_up", "parameters": SCHEMA}]
    given = {"model": "parrot", "input": history, "tools": tools, "temperature": 0}
    events = list(openai.OpenAI(**client).responses.create(**given, stream=True))
    text = "".join(event.delta for event in events if event.type == "response.output_text.delta")
    [call] = [item for item in events[-1].response.output if item.type == "function_call"]
    history += [{"role": "assistant", "content": text}, call.to_dict()]
    history.append({"type": "function_call_output", "call_id": call.call_id, "output": result})
    return text, json.loads(call.arguments)


def messages(client, history, result):
    import anthropic

    client["base_url"] = client["base_url"].removesuffix("/v1")
    tools = [{"name": "look_up", "input_schema": SCHEMA}]
    given = {"model": "parrot", "messages": history, "tools": tools, "max_tokens": 200}
    with anthropic.Anthropic(**client).messages.stream(**given) as stream:
        text, call = stream.get_final_message().content
    history.append({"role": "assistant", "content": [text.to_dict(), call.to_dict()]})
    outcome = {"type": "tool_result", "tool_use_id": call.id, "content": result}
    history.append({"role": "user", "content": [outcome]})
    return text.text, call.input


def main():
    api, url, folder, said, result = sys.argv[1:]
    vault, past = Path(folder, "vault"), Path(folder, "history.json")
    redactor = Redactor.load(vault.read_bytes()) if vault.exists() else Redactor()
    history = json.loads(past.read_text()) if past.exists() else []
    history.append({"role": "user", "content": said})
    http_client = httpx2.Client(transport=Transport(redactor))
    client = {"base_url": f"{url}/v1", "api_key": "none", "http_client": http_client}
    turn = {"chat": chat, "responses": responses, "messages": messages}[api]
    print(json.dumps(turn(client, history, result)))
    vault.write_bytes(redactor.save())
    past.write_text(json.dumps(history))


if __name__ == "__main__":
    main()
