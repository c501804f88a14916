"""The section on getting up from the floor."""

import math
from functools import partial

from legged_bench.figures import ALWAYS, Case, Figures, Section, Target
from legged_bench.trials.getting_up import Outcome, get_up
from legged_bench.trials.robots import MAKERS, generated_robot, maker_file, named_robot
from legged_sim import Conditions

SOON = 10.0  # s
HARD = 0.25  # of the weight
WALKS_SOON, WALKS, STANDS = f"walks within {SOON:g} s", "walks again", "stands"
HONEST = "stands, or says why it can't"
G1_WHOLE = "G1 with 29 joints"


def _figures(outcome: Outcome, claim: str) -> Figures:
    stood = outcome.stood_after < math.inf
    holds = {WALKS_SOON: outcome.walked_after <= SOON, WALKS: outcome.walked_after < math.inf}
    figures: dict[str, float | bool] = {
        claim: holds.get(claim, stood),
        HONEST: stood or bool(outcome.refusal),
        "stands at the first try": stood and outcome.tries == 1,
        "no part presses hard on another": outcome.pinch < HARD,
    }
    if stood:
        figures["until it moves (s)"] = outcome.searched_for
        figures["until it stands (s)"] = outcome.stood_after
    return figures


def dropped(name: str, side: str, claim: str, seed: int) -> Figures:
    mjcf = str(maker_file(name)) if name in MAKERS else ""
    conditions = Conditions.named("as_built", mjcf=mjcf, dropped=side)
    return _figures(get_up(named_robot(name), conditions, seed), claim)


def generated(seed: int) -> Figures:
    conditions = Conditions.named("as_built", dropped="anyhow")
    return _figures(get_up(generated_robot(seed, "mammal"), conditions, seed), WALKS)


def sections() -> list[Section]:
    """Quadrupeds, the spider, and a humanoid."""

    def case(label: str, name: str, side: str, claim: str, share: float, seeds: int) -> Case:
        targets = {claim: Target(low=share, seeds=seeds), HONEST: ALWAYS}
        return Case(label, partial(dropped, name, side, claim), targets)

    cases = [
        *(case(n, n, "anyhow", WALKS_SOON, 0.95, 100) for n in ("Go2", "Go1", "quadruped")),
        Case("Generated quadrupeds", generated, {WALKS: Target(0.8, seeds=100), HONEST: ALWAYS}),
        case("spider, from its side", "spider", "side", WALKS, 0.8, 20),
        *(
            case(f"{G1_WHOLE}, from its {s}", G1_WHOLE, s, STANDS, 0.8, 10)
            for s in ("back", "belly")
        ),
    ]
    method = (
        "As built, in the maker's model where there is one. The robot falls limp from 0.2 L onto "
        "level ground. A quadruped falls at any roll, with any joint angles at which it is clear "
        "of itself; the others fall with each joint up to a fifth of the way from its stance to a "
        "limit. Each seed has its own generated robot, with legs under its body. Times are the "
        "robot's, from the request, and include the search at the pace of the `balance` node. It "
        "walks from when it reaches half of Froude 0.04, if it is still up 4 s after it stood, "
        "and within 20% of that speed for the last two. To press hard is with a quarter of the "
        "robot's weight, for even one tick, after the first 0.5 s of motion."
    )
    return [Section("get_up", "Getting up", method, cases)]
