"""The timed steps of a scenario: register, place, fail over. Each is checked afterwards, untimed."""

from collections.abc import Sequence
from concurrent.futures import Future
from threading import Event, Thread

from .load import Connect, closed_loop
from .peers.peer import Goal, Peer, Placed
from .processes import Meter
from .timing import Failed, clock
from .work import Json, Scenario, goes_down, region


def run(peer: Peer, scenario: Scenario, timeout: float, result: Json) -> None:
    """Fills the result step by step, so that a failure keeps what was measured before it."""
    result.update(peer.about)
    peer.processes.settle()
    result["empty_memory"] = peer.processes.memory()
    result["register"] = register(peer, range(scenario.targets), timeout)
    if not scenario.instances:
        return

    peer.processes.settle()
    requests = [peer.submit(index, scenario.replicas) for index in range(scenario.instances // scenario.replicas)]
    peer.placements()
    goal = Goal(scenario.instances)
    step = _converge(peer, peer.http, requests, goal, timeout)
    placed = _checked(peer, goal, scenario.replicas)
    used = len({each.target for each in placed})
    result["place"] = {"per_second": len(placed) / step["seconds"], "targets_used": used, **step}
    if not scenario.failover:
        return

    peer.processes.settle()
    down = frozenset(filter(goes_down, range(scenario.targets)))
    goal = Goal(scenario.instances, down, moved=sum(each.target in down for each in placed))
    if not goal.moved:
        raise Failed("no instance is on the targets that are to fail")
    step = _converge(peer, peer.connect_as_target, [peer.mark_down(index) for index in sorted(down)], goal, timeout)
    _checked(peer, goal, scenario.replicas)
    result["failover"] = {"targets_down": len(down), "instances_moved": goal.moved, **step}


def register(peer: Peer, indexes: range, timeout: float) -> Json:
    """Adds to the targets below the range."""
    requests = [peer.register(index) for index in indexes]
    meter = Meter(peer.processes)
    began, result = closed_loop(peer.connect_as_target, requests, timeout)
    result.update(meter.read())
    waited = peer.await_ready(indexes.stop, began + timeout)
    result["all_ready_seconds"] = clock() - began if waited else result["seconds"]
    return result


def _converge(peer: Peer, connect: Connect, requests: Sequence[bytes], goal: Goal, timeout: float) -> Json:
    deadline = clock() + timeout
    submitted = Event()
    reached: Future[tuple[float, Json]] = Future()

    def observe() -> None:
        try:
            reached.set_result(peer.await_placed(goal, submitted, deadline))
        except Exception as error:
            reached.set_exception(error)

    # Not an executor's thread, which would hold up the exit after a failure or Ctrl-C.
    Thread(target=observe, daemon=True).start()
    meter = Meter(peer.processes)
    began, submission = closed_loop(connect, requests, timeout)
    submitted.set()
    ended, memory = reached.result()
    result = {"seconds": ended - began, "submit": submission, "memory": memory, **meter.read()}
    if peer.await_running(goal.instances, deadline):
        result["all_running_seconds"] = clock() - began
        result["memory"] = max(memory, peer.processes.memory(), key=lambda each: each["rss_mib"])
    return result


def _checked(peer: Peer, goal: Goal, replicas: int) -> list[Placed]:
    placed = [each for each in peer.placements() if each.target not in goal.down]
    if sorted(each.workload for each in placed) != [index // replicas for index in range(goal.instances)]:
        raise Failed(f"{len(placed)} instances are on healthy targets, and not {replicas} of each workload")
    if any(region(each.workload) != region(each.target) for each in placed):
        raise Failed("an instance is outside its region")
    return placed
