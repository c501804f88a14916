"""Another node's live parameters: what it says of them, their values, and setting them."""

import time
from collections.abc import Callable
from typing import Any

from rcl_interfaces.msg import ParameterDescriptor, ParameterType
from rcl_interfaces.srv import DescribeParameters, GetParameters, ListParameters, SetParameters
from rclpy.parameter import Parameter, parameter_value_to_python

from legged_cockpit.panels.tuning import Control
from legged_cockpit.ros.controls import Reply
from legged_cockpit.ros.defaults import defaults_of
from legged_cockpit.web.requests import Value
from legged_model.errors import InputError, check_known
from legged_ros.node import CHOICES, BaseNode

SERVICES = {
    "list": ListParameters,
    "describe": DescribeParameters,
    "get": GetParameters,
    "set": SetParameters,
}
KINDS: dict[int, Any] = {
    ParameterType.PARAMETER_BOOL: "switch",
    ParameterType.PARAMETER_INTEGER: "whole",
    ParameterType.PARAMETER_DOUBLE: "number",
    ParameterType.PARAMETER_STRING: "text",
}
PATIENCE = 3.0  # s for an answer, after which we ask again


class RemoteParameters:
    """The `controls` and `values` of the node `name`. Both are empty while it is away."""

    def __init__(self, node: BaseNode, name: str) -> None:
        self.controls: dict[str, Control] = {}
        self.values: dict[str, Value] = {}
        self._name = name
        self._clients = {
            verb: node.create_client(kind, f"{name}/{verb}_parameters")
            for verb, kind in SERVICES.items()
        }
        self._question: tuple[Any, Any, float] | None = None  # its client, future and deadline

    def refresh(self) -> None:
        """Others may set parameters too, so the values are asked for again and again."""
        if self._question:
            client, future, deadline = self._question
            if time.monotonic() < deadline:
                return
            client.remove_pending_request(future)
            self._question = None
        if not all(client.service_is_ready() for client in self._clients.values()):
            self.controls, self.values = {}, {}
        elif self.controls:
            self._ask("get", self._on_values, names=list(self.controls))
        else:
            self._ask("list", self._on_names)

    def set(self, name: str, wanted: Value | None, reply: Reply) -> None:
        """Ask without waiting; None is the default. `reply` gets whether it agreed, and why not."""
        if not self.controls:
            raise InputError(f"the {self._name} node is not running")
        check_known("parameter", name, self.controls)
        control = self.controls[name]
        value = control.default if wanted is None else control.typed(wanted)

        def answered(future: Any) -> None:
            (result,) = future.result().results
            if result.successful:
                self.values[name] = value
            reply(result.successful, result.reason)

        request = SetParameters.Request(
            parameters=[Parameter(name, value=value).to_parameter_msg()]
        )
        self._clients["set"].call_async(request).add_done_callback(answered)

    def _ask(self, verb: str, then: Callable[[Any], None], **fields: Any) -> None:
        def answered(future: Any) -> None:
            self._question = None
            then(future.result())

        client = self._clients[verb]
        future = client.call_async(SERVICES[verb].Request(**fields))
        self._question = (client, future, time.monotonic() + PATIENCE)
        future.add_done_callback(answered)

    def _on_names(self, answer: ListParameters.Response) -> None:
        self._ask("describe", self._on_descriptions, names=answer.result.names)

    def _on_descriptions(self, answer: DescribeParameters.Response) -> None:
        described = {each.name: each for each in answer.descriptors if each.type in KINDS}

        def answered(answer: GetParameters.Response) -> None:
            values = dict(zip(described, map(parameter_value_to_python, answer.values)))
            # Of a parameter that we do not know, the default is the value that it had at first.
            defaults = values | defaults_of(self._name, values.get("simulated") is True)
            live = [n for n in values if described[n].description and not described[n].read_only]
            self.controls = {n: self._control(described[n], defaults[n]) for n in live}
            self.values = {name: values[name] for name in live}

        self._ask("get", answered, names=list(described))

    def _on_values(self, answer: GetParameters.Response) -> None:
        if len(answer.values) == len(self.controls):
            self.values = dict(zip(self.controls, map(parameter_value_to_python, answer.values)))

    def _control(self, described: ParameterDescriptor, default: Value) -> Control:
        ranges = [*described.floating_point_range, *described.integer_range]
        rule = described.additional_constraints
        choices = rule.removeprefix(CHOICES).split(", ") if rule.startswith(CHOICES) else []
        return Control(
            node=self._name,
            name=described.name,
            kind=KINDS[described.type],
            description=described.description,
            bounds=(ranges[0].from_value, ranges[0].to_value) if ranges else None,
            choices=tuple(choices),
            default=default,
        )
