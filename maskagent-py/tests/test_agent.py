import json
import threading
from pathlib import Path

import demo_site
import pytest
from helpers import CONTACT_STEPS, DATA, DONE, first_choice, in_own_loop, leaked, ref
from maskagent import Agent, AsyncAgent, AsyncGuard, MaskAgentError
from maskagent._launch import open_page

PIECES = ["Keller", "example.com", "555 0143"]
SCROLL = {"type": "SCROLL", "target": "down"}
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


def test_the_async_twins(contact, ollama):
    async def work():
        async with open_page(contact[0], headed=False, cdp=None) as page:
            with pytest.raises(MaskAgentError, match="use AsyncGuard or AsyncAgent"):
                Agent(page)
            async with AsyncGuard(page, data=DATA) as guard:
                await guard.act(CONTACT_STEPS[0])
                assert 'value="[PERSON_1]"' in (await guard.observe()).text
            return await AsyncAgent(page, ollama.model(*CONTACT_STEPS), data=DATA).run("Send it")

    assert in_own_loop(work()).status == "complete"
    assert contact[1] == DATA and not leaked(PIECES, ollama.sent)


def test_a_checkout_is_filled_from_whole_values(show, site, ollama):
    values = [
        "[PERSON_1.first]",
        "[PERSON_1.last]",
        "[EMAIL_1]",
        "[PHONE_1]",
        "[ADDRESS_1.street]",
        "[ADDRESS_1.city]",
        "[ADDRESS_1.state]",
        "[ADDRESS_1.postcode]",
        "[CARD_1]",
        "[EXPIRY_1.month]",
        "[EXPIRY_1.year]",
        "[CVC_1]",
    ]
    fields = [{"target": f"[name={n}]", "value": v} for n, v in zip(ORDER, values, strict=True)]
    model = ollama.model(
        {"type": "FILL", "fields": fields},
        lambda prompt: {"type": "CLICK", "target": ref(prompt, "Continue")},
        DONE,
    )
    result = Agent(show(CHECKOUT), model=model, data=SHOPPER, approve=["payment"]).run("Check out")
    assert (result.status, site.posted) == ("complete", ORDER)
    assert all(value in ollama.prompts[0] for value in values)
    assert not leaked([*PIECES, "Evergreen", "Springfield", "62704", "5556", "2029"], ollama.sent)


@pytest.mark.parametrize(("goal", "order"), [("Check out", ORDER), ("Fill in, do not send", {})])
def test_a_small_models_schema_alone_leads_through_a_form(show, site, ollama, goal, order):
    ollama.installed[0]["details"]["parameter_size"] = "1.7B"
    model = ollama.model(lambda _: first_choice(ollama.chats[-1]["format"]))
    result = Agent(show(CHECKOUT), model=model, data=SHOPPER, approve=["payment"]).run(goal)
    assert (result.status, site.posted) == ("complete", order)


def test_mistakes_go_back_to_the_model(show, ollama):
    model = ollama.model(
        "Let me think about that.",
        {"type": "CLICK", "target": "#missing"},
        {"type": "TYPE", "target": "input", "value": "[EMAIL_9]"},
        'Here:\n```json\n{"type": "TYPE", "target": "input", "value": "[EMAIL_1]"}\n```',
        DONE,
    )
    page = show("<input type=email>")
    result = Agent(page, model=model, data=DATA).run("Fill it in")
    assert [step.ok for step in result.steps] == [False, False, False, True, True]
    causes = ["no action found", "nothing visible matches", "[EMAIL_9] was never issued"]
    assert all(cause in ollama.prompts[3] for cause in causes)
    assert page.input_value("input") == DATA["email"]


def test_retries_are_bounded(show, ollama):
    result = Agent(show("<p>Hi"), model=ollama.model("nonsense"), max_steps=50).run("Go")
    assert (result.status, result.error.kind, len(ollama.chats)) == ("error", "invalid_action", 4)


def test_the_step_limit_is_ten(show, ollama):
    result = Agent(show("<p>Hi"), model=ollama.model(SCROLL)).run("Go")
    assert (result.status, len(result.steps)) == ("max_steps", 10)


def test_a_value_learned_later_is_masked_in_the_history(show, ollama):
    page = show("""<button
        onclick="document.body.innerHTML = '<input name=username value=zorblat>'">
        Continue as zorblat</button>""")
    Agent(page, model=ollama.model({"type": "CLICK", "target": "button"}, DONE)).run("Go")
    assert 'clicked e1 "Continue as [USERNAME_1]"' in ollama.prompts[1]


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


def test_cancelling_the_async_agent(ollama):
    async def work():
        async with open_page(None, headed=False, cdp=None) as page:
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
