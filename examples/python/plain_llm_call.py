"""`python plain_llm_call.py MODEL`: masks a prompt and restores the reply, with no browser."""

import os
import sys

import httpx2
from maskagent import Redactor

redactor = Redactor()
prompt = redactor.mask("Write one line to thank Ann Keller (ann.keller@example.com) for her order.")
print("Sent:", prompt)

host = os.environ.get("OLLAMA_HOST", "127.0.0.1:11434").removeprefix("http://")
body = {
    "model": sys.argv[1],
    "messages": [{"role": "user", "content": prompt}],
    "options": {"num_predict": 40},
    "stream": False,
}
reply = httpx2.post(f"http://{host}/api/chat", json=body, timeout=300, trust_env=False)
print("Reply:", redactor.restore(reply.raise_for_status().json()["message"]["content"]))
