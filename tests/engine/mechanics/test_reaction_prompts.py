"""Answers: actions that are used out of turn."""

import pytest
from arena import choose, dummy, health
from support import offered_actions

import duelkit

ANSWERS = """
[actions]
zap = { power = 9, uses = 3 }
parry = { answers = "targeted", target = "self", effects = { cancel = true } }
deny = { answers = { on = "before_action", whose = "enemy" }, target = "other", effects = { cancel = true } }
riposte = { answers = "struck", target = "other", power = 4 }
"""


@pytest.mark.parametrize(
    ("answer", "choice", "expected_health"),
    [
        ("parry", "parry", [100, 100]),
        ("parry", "wait", [100, 91]),
        ("deny", "deny", [100, 100]),
        ("riposte", "riposte", [96, 91]),
    ],
)
def test_an_answer_is_offered_out_of_turn_and_is_not_answered_itself(arena, answer, choice, expected_health):
    battle = arena(ANSWERS, [dummy("zap", "riposte")], [dummy(answer)])
    choose(battle, "zap")
    assert battle.request.kind == "answer"
    assert battle.request.seat == 1
    assert offered_actions(battle) == [answer, "wait"]
    assert duelkit.make_agent("greedy").choose(battle.observe(1)).action == answer

    choose(battle, choice)
    assert health(battle) == expected_health
    assert battle.fighters[0].spent == {"zap": 1}  # it is paid for even if it is cancelled
    assert battle.round == 2
    assert battle.request.kind == "turn"
