import threading
import time

from app.services.transport import Service

SERVICE = Service("example", "Example", "Do without.")


def test_calls_run_side_by_side_and_come_back_in_order(settings_for):
    all_started = threading.Barrier(4, timeout=5)

    def double(number):
        all_started.wait()
        return 2 * number

    assert list(SERVICE.in_parallel(settings_for(), double, range(4))) == [0, 2, 4, 6]


def test_many_slow_calls_add_up_to_a_timeout(settings_for, error_of):
    results = SERVICE.in_parallel(settings_for(service_timeout=0.02), time.sleep, [0.01] * 1000)

    assert error_of(list, results).code == "example_timeout"
