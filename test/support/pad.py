"""A hand on a gamepad, in the layout that the README of ROS's `joy` gives game_controller_node."""

from pathlib import Path

WITH_A_PAD = ("joy:=true", f"params_file:={Path(__file__).with_name('patient_pad.yaml')}")
BUTTONS = {"A": 0, "B": 1, "X": 2, "Y": 3, "BACK": 4, "LB": 9, "RB": 10}
AXES = ("left_x", "left_y", "right_x", "right_y", "left_trigger", "right_trigger")


def reading(*held, **sticks):
    """The fields of a `Joy`. Left and up are positive."""
    down = {BUTTONS[name] for name in held}
    axes = [float(sticks.get(name, 0.0)) for name in AXES]
    return {"axes": axes, "buttons": [int(index in down) for index in range(21)]}


def hold(sim, seconds, *held, **sticks):
    """Publish it on `joy` for so many simulated seconds, as the driver repeats it."""
    from sensor_msgs.msg import Joy

    message, publisher, sent = Joy(**reading(*held, **sticks)), sim.publisher(Joy, "joy"), []
    timer = sim.node.create_timer(0.02, lambda: sent.append(publisher.publish(message)))
    sim.until(lambda: len(sent) > 2, "the first readings")  # `sim.time` was stale until now
    end = sim.time + seconds
    sim.until(lambda: sim.time > end, "the clock")
    sim.node.destroy_timer(timer)
