import json
import threading
from pathlib import Path

import demo_site
import pytest
from helpers import CONTACT_STEPS, DATA, DONE, first_choice, in_own_loop, leaked
from maskagent import Agent, AsyncAgent, AsyncGuard, MaskAgentError
from maskagent._opening import open_page

PIECES = ["Keller", "example.com", "555 0143"]
CHECKOUT = Path(__file__).with_name("checkout.html").read_text()
SHOPPER = DATA | {
    "address": "742 Evergreen Terrace, Springfield, IL 62704",
    "card": "4000 0566 5566 5556",
    "expiry": "03/2029",
    "cvc": "739",
}
ORDER = {
    "first": "Ann",
    "last": "Keller",
    "email": "ann.keller@example.com",
    "phone": "2025550143",
    "street": "742 Evergreen Terrace",
    "city": "Springfield",
    "state": "15",
    "zip": "62704",
    "card": "4000 0566 5566 5556",
    "month": "2",
    "year": "29",
    "cvc": "739",
}


@pytest.fixture
def contact(servers):
    received = {}
    return servers(demo_site.contact_site(received)), received


def test_the_site_gets_the_values_and_the_model_does_not(page, contact, ollama):
    page.goto(contact[0])
    events = []
    agent = Agent(page, model=ollama.model(*CONTACT_STEPS), data=DATA, on_event=events.append)
    result = agent.run("Write to them as ann.keller@example.com")
    assert (result.status, result.answer, contact[1]) == ("complete", "Sent for Ann Keller", DATA)
    assert "Thank you, [PERSON_1]" in ollama.prompts[-1]
    assert not leaked(PIECES, ollama.sent) and not leaked(PIECES, repr([result, events]))
    assert [step.action for step in result.steps] == CONTACT_STEPS
    assert [event.type for event in events] == ["started", *["observed", "step"] * 5]
    assert result.masked == {"EMAIL": 1, "PERSON": 1, "PHONE": 1}
    assert (result.prompt_tokens, result.reply_tokens) == (500, 50)


@pytest.mark.browser_or_model
def test_the_async_twins(contact, ollama):
    async def work():
        async with open_page(contact[0]) as page:
            with pytest.raises(MaskAgentError, match="use AsyncGuard or AsyncAgent"):
                Agent(page)
            async with AsyncGuard(page, data=DATA) as guard:
                await guard.act(CONTACT_STEPS[0])
                assert 'value="[PERSON_1]"' in (await guard.observe()).text
            return await AsyncAgent(page, ollama.model(*CONTACT_STEPS), data=DATA).run("Send it")

    assert in_own_loop(work()).status == "complete"
    assert contact[1] == DATA and not leaked(PIECES, ollama.sent)


def test_a_model_that_is_listed_as_small_is_led_through_a_real_form(show, site, ollama):
    ollama.installed[0]["details"]["parameter_size"] = "1.7B"
    model = ollama.model(lambda _: first_choice(ollama.chats[-1]["format"]))
    result = Agent(show(CHECKOUT), model=model, data=SHOPPER, approve=["payment"]).run("Check out")
    assert (result.status, site.posted) == ("complete", ORDER)


def test_cancelling_interrupts_a_slow_model_and_the_agent_can_run_again(show, ollama):
    released = threading.Event()

    def slow(_):
        agent.cancel()
        released.wait(60)
        return DONE

    agent = Agent(show("<p>Hi"), model=ollama.model(slow, DONE))
    assert agent.run("Go").status == "cancelled"
    released.set()
    assert agent.run("Go").status == "complete"


@pytest.mark.browser_or_model
def test_cancelling_the_async_agent(ollama):
    async def work():
        async with open_page(None) as page:
            model = ollama.model(lambda _: agent.cancel() or threading.Event().wait(2) or DONE)
            agent = AsyncAgent(page, model)
            return await agent.run("Go")

    assert in_own_loop(work()).status == "cancelled"


def test_a_model_of_ones_own(show):
    class Echo:
        def complete(self, request):
            assert "anyOf" in request.schema
            return json.dumps({"type": "DONE", "answer": request.messages[-1]["content"]})

    result = Agent(show("<p>bob@example.org"), model=Echo()).run("Read")
    assert "[EMAIL_1]" in result.steps[0].action["answer"] and "bob@example.org" in result.answer


def test_a_short_handle_that_the_page_reveals_is_masked_in_the_goal(show, ollama):
    page = show("<p><span class=username>@leo</span><p>Stars of leo")
    Agent(page, ollama.model(DONE)).run('For the user @leo, click "Mute"')
    assert "user [USERNAME_1]," in ollama.prompts[0] and "of leo" in ollama.prompts[0]
    assert b"@leo" not in b"".join(ollama.sent)
