"""`python fill_form.py URL`: a local model fills the contact form at URL."""

import os
import sys

from maskagent import Agent
from playwright.sync_api import sync_playwright

DATA = {"name": "Ann Keller", "email": "ann.keller@example.com", "phone": "+1 202 555 0143"}

with sync_playwright() as playwright:
    browser = playwright.chromium.launch(executable_path=os.environ.get("MASKAGENT_CHROMIUM"))
    page = browser.new_page()
    page.goto(sys.argv[1])
    result = Agent(page, data=DATA).run("Fill out this contact form")

for step in result.steps:
    print(f"{step.step}. {step.result}")
print(result.error or result.status)
