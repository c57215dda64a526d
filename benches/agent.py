"""Runs MiniWoB++ tasks, and prints who won what. `make bench-agent ARGS=--help` lists the flags."""

from __future__ import annotations

import argparse
import json
import os
import subprocess
import sys
from contextlib import ExitStack
from dataclasses import astuple, replace

import demo_site
import held_out
import kept_replies
import local_llama
import plain_agent
import solvers
from common import ROOT, percent, table
from episodes import Episode, Tally, arena
from maskagent import Agent, Event, MaskAgentError
from maskagent._models import PROVIDERS
from tools import MissingToolError

OWN_MODELS = {"smollm3": local_llama.SMOLLM3, "smollm2": local_llama.SMOLLM2}
PLAYERS = {
    "solvers": "scripted solvers",
    "agent": "agent",
    "unmasked": "agent, masking off",
    "plain": "plain prompt",
}
MAKERS = {
    "ollama": "http://127.0.0.1:11434",
    "openai": "https://api.openai.com",
    "anthropic": "https://api.anthropic.com",
}


def parse() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    listed = lambda text: text.replace(",", " ").split()  # noqa: E731
    parser.add_argument("--provider", choices=PROVIDERS, default="ollama")
    parser.add_argument("--model")
    parser.add_argument(
        "--own", choices=OWN_MODELS, default="smollm3", help="the model to serve, if none is named"
    )
    parser.add_argument("--base-url")
    parser.add_argument("--allow-remote", action="store_true")
    parser.add_argument("--tasks", type=listed, help="with commas, or `development`")
    parser.add_argument("--seeds", type=listed, default=["1", "2"], help="with commas")
    parser.add_argument(
        "--players", type=listed, default=["agent", "unmasked"], help=",".join(PLAYERS)
    )
    parser.add_argument("--max-steps", type=int, default=10)
    parser.add_argument("--verbose", action="store_true", help="print each step")
    parser.add_argument("--json", action="store_true", help=argparse.SUPPRESS)
    args = parser.parse_args()
    if args.tasks == ["development"]:
        args.tasks = list(solvers.SOLVERS)
    args.tasks = args.tasks or held_out.tasks()
    if unknown := set(args.players) - set(PLAYERS):
        parser.error(f"there is no player {unknown.pop()}")
    if not all(seed.isdigit() for seed in args.seeds):
        parser.error("a seed is a whole number")
    return args


def play_agent(episode: Episode, args: argparse.Namespace) -> Tally:
    def on_event(event: Event) -> None:
        if event.step and args.verbose:
            print(f"    {json.dumps(event.step.action)} -> {event.step.result}", file=sys.stderr)
        if event.step and episode.is_over():
            agent.cancel()

    model = PROVIDERS[args.provider](
        args.model, base_url=args.base_url, allow_remote=args.allow_remote
    )
    agent = Agent(
        episode.page,
        model,
        max_steps=args.max_steps,
        on_event=on_event,
        confirm=lambda _: True,
        picture_reader=False,
    )
    if args.verbose:
        print(f"  {episode.goal}", file=sys.stderr)
    result = agent.run(episode.goal)
    if result.error and (result.error.kind.startswith("model") or result.model is None):
        raise result.error
    return Tally(
        0, len(result.steps), result.model_calls, result.prompt_tokens, result.reply_tokens
    )


def play_unmasked(args: argparse.Namespace) -> dict[str, Tally]:
    """The same agent, in a process that has the build without masking."""
    build = ROOT / "target/masking-off"
    if not build.is_dir():
        raise MissingToolError("The build without masking is missing. Run: make masking-off")
    command = [sys.executable, __file__, *sys.argv[1:], "--players=agent", "--json"]
    served = {"provider": args.provider, "model": args.model, "base-url": args.base_url}
    command += [f"--{key}={value}" for key, value in served.items() if value]
    path = f"{build}{os.pathsep}{os.environ.get('PYTHONPATH', '')}"
    printed = subprocess.check_output(command, env={**os.environ, "PYTHONPATH": path})
    return {task: Tally(*numbers) for task, numbers in json.loads(printed).items()}


def play(player: str, args: argparse.Namespace) -> dict[str, Tally]:
    if player == "unmasked":
        return play_unmasked(args)
    tallies = {
        task: Tally() for task in args.tasks if player != "solvers" or task in solvers.SOLVERS
    }
    if player == "plain":
        # This also refuses a remote server that was not chosen.
        served = PROVIDERS[args.provider](
            args.model, base_url=args.base_url, allow_remote=args.allow_remote
        )
        plain = plain_agent.PlainModel(
            args.provider, served.info().name, args.base_url or MAKERS[args.provider]
        )
    with arena(args.tasks) as place:
        for task in tallies:
            for seed in args.seeds:
                with place.episode(task, int(seed)) as episode:
                    if player == "solvers":
                        tally = solvers.play(episode, task)
                    elif player == "plain":
                        tally = plain_agent.play(episode, plain, args.max_steps, args.verbose)
                    else:
                        tally = play_agent(episode, args)
                    tallies[task] += replace(tally, wins=int(episode.is_won()))
                    outcome = "won" if episode.is_won() else "lost"
                    print(
                        f"{player} {task} {seed} {astuple(tally)[1:]}: {outcome}",
                        file=sys.stderr,
                        flush=True,
                    )
    return tallies


def report(results: dict[str, dict[str, Tally]], args: argparse.Namespace) -> None:
    wins = [
        [task, *(tallies[task].wins if task in tallies else "-" for tallies in results.values())]
        for task in args.tasks
    ]
    table(f"Wins of {len(args.seeds)}", ["task", *map(PLAYERS.__getitem__, results)], wins)
    rows = []
    for player, tallies in results.items():
        total, episodes = sum(tallies.values(), Tally()), len(tallies) * len(args.seeds)
        won = f"{total.wins} of {episodes} ({percent(total.wins, episodes)}%)"
        rows.append([PLAYERS[player], won, *(f"{number:,}" for number in astuple(total)[1:])])
    table("In all", ["", "won", "steps", "model calls", "prompt tokens", "reply tokens"], rows)


def main() -> None:
    args = parse()
    with ExitStack() as cleanup:
        if not (args.model or args.base_url or args.allow_remote) and args.players != ["solvers"]:
            server = cleanup.enter_context(local_llama.serve(OWN_MODELS[args.own]))
            args.base_url = cleanup.enter_context(demo_site.serve(kept_replies.before(server)))
            args.provider, args.model = "openai", OWN_MODELS[args.own].name
        results = {player: play(player, args) for player in args.players}
    if args.json:
        print(json.dumps({task: astuple(tally) for task, tally in results["agent"].items()}))
    else:
        report(results, args)


if __name__ == "__main__":
    try:
        main()
    except (MissingToolError, MaskAgentError) as error:
        sys.exit(str(error))
