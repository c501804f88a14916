"""A hobby robot on a stand, in this process: emulated devices with no physics behind them."""

import contextlib
import functools
import threading

import numpy as np
import pytest

from legged_bench.devices import i2c_adapter
from legged_bench.devices.body import Body
from legged_bench.devices.hobby_devices import HobbyDevices
from legged_bench.trials.emulator import write_settings
from legged_drivers.driver import Driver
from legged_drivers.i2c.imu import Imu
from legged_drivers.kinds import open_servos
from legged_drivers.settings import DriverSettings
from legged_model import load_robot

LATENCY = 0.03  # s: a busy test machine is slower than an adapter


@functools.cache
def _written(kind, folder):
    settings = write_settings(kind, folder)
    return settings, load_robot(settings)


class Stand:
    """Its driver runs on a clock of its own, `now`, so that no test depends on the machine's."""

    def __init__(self, kind, folder):
        self.kind, (self.settings, self.robot) = kind, _written(kind, folder)
        self.body = Body(self.robot)
        self.devices = HobbyDevices(kind, self.body, folder)
        self.lock, self.ended, self.now = threading.Lock(), False, 0.0
        self.bus = self.driver = None
        self.wanted = threading.Event()  # cleared so that the serving thread lets go of the lock
        self.wanted.set()

    def serve(self):
        while not self.ended:
            with self.lock:
                self.devices.serve(0.002)
                self.body.step()
            self.wanted.wait()

    @contextlib.contextmanager
    def paused(self):
        """With all that was sent taken in."""
        self.wanted.clear()
        with self.lock:
            for _ in range(3):
                self.devices.serve(0.002)
            self.body.step()
            yield
        self.wanted.set()

    def fault(self, name):
        with self.paused():
            self.devices.set_fault(name)

    def start_driver(self, **settings):
        self.bus = open_servos(self.kind, self.robot)
        imu = Imu(self.robot.wiring.imu, self.bus.rate)
        self.driver = Driver(self.robot, self.bus, DriverSettings(self.kind, **settings), imu.read)
        self.driver.follow_mode("passive")
        return self.run(0.04)

    def run(self, seconds, positions=None, until=lambda: False):
        """With a command at every tick, if `positions` are given. Gives the last reading."""
        for _ in range(max(round(seconds * self.bus.rate), 1)):
            self.now += 1 / self.bus.rate
            reading = self.driver.tick(self.now)
            if positions is not None:
                self.driver.command(np.vstack((positions, np.zeros((4, len(positions))))), self.now)
            if until():
                break
        with self.paused():
            return reading

    def stand_up(self):
        self.driver.follow_mode("standing_up")
        self.run(
            1.0, self.robot.stance, lambda: np.allclose(self.angles, self.robot.stance, atol=0.01)
        )
        self.driver.follow_mode("active")

    @property
    def angles(self):
        """Of the joints."""
        return self.robot.to_joint_angles(self.body.angles)

    @property
    def powered(self):
        with self.paused():
            return self.body.report()["powered"]


@contextlib.contextmanager
def servo_stand(kind, folder):
    import adafruit_extended_bus
    from Adafruit_PureIO import smbus

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(smbus, "SMBus", smbus.SMBus)  # so that these two are put back
        patch.setattr(adafruit_extended_bus, "path", adafruit_extended_bus.path)
        i2c_adapter.install()
        patch.setenv(i2c_adapter.FOLDER, str(folder))
        patch.setattr("legged_drivers.servos.port.LATENCY", LATENCY)
        for module in ("legged_drivers.servos.servo_bus", "legged_bringup.calibration.servos"):
            patch.setattr(f"{module}.IDS", range(24))
        patch.setattr("legged_bringup.calibration.servos.USUAL_IDS", range(3))
        for module in ("adafruit_icm20x", "adafruit_mpu6050"):
            patch.setattr(f"{module}.sleep", lambda _: None)
        patch.setattr("adafruit_bno055.time", type("NoWaiting", (), {"sleep": lambda _: None}))
        stand = Stand(kind, folder)
        thread = threading.Thread(target=stand.serve)
        thread.start()
        try:
            yield stand
        finally:
            stand.ended = True
            stand.wanted.set()
            thread.join()
            if stand.bus:
                stand.bus.close()
            stand.devices.close()
