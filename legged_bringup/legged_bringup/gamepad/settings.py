"""The `gamepad` node's parameters."""

from dataclasses import dataclass

from legged_model.errors import InputError
from legged_model.parameters import Settings, parameter

UNUSED = -1
INDEX, OPTIONAL_INDEX = (0, 127), (UNUSED, 127)


@dataclass(frozen=True)
class GamepadSettings(Settings):
    """Read once, at the start. The defaults are in the layout of ROS's `game_controller_node`."""

    deadman_button: int = parameter(9, "Held for all but the stop: the left shoulder.", INDEX)
    stop_button: int = parameter(1, "Calls emergency_stop: B, or circle.", INDEX)
    reset_button: int = parameter(4, "Clears a stop: Back, or Select.", OPTIONAL_INDEX)
    stand_button: int = parameter(3, "Calls stand_up: Y, or triangle.", OPTIONAL_INDEX)
    lie_button: int = parameter(0, "Calls lie_down: A, or cross.", OPTIONAL_INDEX)
    gait_button: int = parameter(2, "Takes the next gait: X, or square.", OPTIONAL_INDEX)
    pose_button: int = parameter(
        10, "While it is held, the sticks pose the body: the right shoulder.", OPTIONAL_INDEX
    )
    forward_axis: int = parameter(1, "Walks forward, or pitches the nose down.", OPTIONAL_INDEX)
    left_axis: int = parameter(0, "Walks to the left, or rolls to the left.", OPTIONAL_INDEX)
    turn_axis: int = parameter(2, "Turns to the left, or twists to the left.", OPTIONAL_INDEX)
    height_axis: int = parameter(3, "Raises the body, in a pose.", OPTIONAL_INDEX)
    deadzone: float = parameter(0.1, "The share of a stick's travel that is its centre.", (0, 0.5))
    speed_share: float = parameter(0.6, "Of the top speeds, for a full stick.", (0.05, 1.0))
    joy_timeout: float = parameter(0.2, "Silence on joy that means no pad (s).", (0.05, 1.0))
    gaits: str = parameter("", "Those to step through, with commas between; by default, all.")
    cmd_vel_stamped: bool = parameter(False, "cmd_vel is TwistStamped, until others publish Twist.")
    get_up_button: int = parameter(UNUSED, "Calls get_up; none, until you choose.", OPTIONAL_INDEX)

    def __post_init__(self) -> None:
        super().__post_init__()
        for kind in ("button", "axis"):
            users: dict[int, str] = {}
            for name, index in self.indices(kind).items():
                if users.setdefault(index, name) != name:
                    raise InputError(
                        f"{users[index]}_{kind} and {name}_{kind} are both {index}; "
                        f"give each its own, or {UNUSED} for one that you do not need"
                    )

    def indices(self, kind: str) -> dict[str, int]:
        """Each `button` or each `axis` that is in use, by the first word of its name."""
        ending = f"_{kind}"
        found = {n.removesuffix(ending): i for n, i in vars(self).items() if n.endswith(ending)}
        return {name: index for name, index in found.items() if index != UNUSED}
