"""Running programs in either dialect."""

import copy
from dataclasses import dataclass
from typing import Any, ClassVar

import cellar
from corepy.spre.streams import InstructionStream, ParallelProgram, Program

MODES = ("int", "fp", "void", "async", "mbox")
EXIT_CODE = 0x2000
PROBLEM_STATE = 0x40000


@dataclass(slots=True)
class ExecParams:
    """Each may be a number or an array."""

    addr: Any = 0
    size: Any = 0
    p1: Any = 0
    p2: Any = 0
    p3: Any = 0
    p4: Any = 0
    p5: Any = 0
    p6: Any = 0
    p7: Any = 0
    p8: Any = 0
    p9: Any = 0
    p10: Any = 0

    def arguments(self, target: str) -> tuple[Any, ...]:
        if target == "PPU":
            return (self.p1, self.p2, self.p3, self.p4, self.p5, self.p6, self.p7, self.p8)
        return (
            (self.addr, self.p1, self.p2, self.p3),
            (self.size, self.p4, self.p5, self.p6),
            (self.p7, self.p8, self.p9, self.p10),
        )


@dataclass(slots=True, eq=False)
class ThreadInfo:
    """A run, and how its result is wanted."""

    run: cellar.Run
    mode: str
    with_stop: bool
    # In the earlier dialect, an SPU's result is the low byte of its `stop`.
    by_stop_code: bool

    @property
    def spuls(self) -> int:
        return self.run.address

    @property
    def spups(self) -> int:
        return self.run.address + PROBLEM_STATE

    def result(self) -> Any:
        run = self.run
        value: float | None
        if self.mode == "void" or run.cancelled:
            value = None
        elif self.mode == "fp":
            value = run.real
        elif self.mode == "mbox":
            value = run.receive()
        elif self.by_stop_code and run.stop_code != EXIT_CODE:
            value = run.stop_code & 0xFF
        else:
            value = run.integer
        return (value, run.stop_code) if self.with_stop else value


def params_for_rank(params: ExecParams, prgm: ParallelProgram, rank: int, ranks: int) -> ExecParams:
    own = copy.copy(params)
    own.p1, own.p2 = rank, ranks
    if prgm.raw_data_size is not None:
        own.p4 = prgm.raw_data_size // ranks
        own.p5 = own.p4 * rank
    return own


class Processor:
    target: ClassVar[str]
    # A CorePy program may drop the id of a run that it wants to go on.
    _unjoined: ClassVar[set[ThreadInfo]] = set()

    def execute(
        self,
        prgm: Program | InstructionStream,
        mode: str = "int",
        async_: bool = False,
        params: ExecParams | tuple[Any, ...] | list[Any] | None = None,
        debug: bool = False,
        stop: bool = False,
        n_spus: int = 1,
    ) -> Any:
        """Returns the result, or for an asynchronous run its id. A parallel program gives a list of those."""
        if not isinstance(prgm, Program | InstructionStream) or prgm.prgm.root.target != self.target:
            raise TypeError(f"this processor executes a Program or InstructionStream for the {self.target}")
        if mode not in MODES:
            raise ValueError(f"there is no mode {mode!r}: use one of {', '.join(MODES)}")
        alone = isinstance(prgm, InstructionStream) and prgm.alone
        program = prgm.prgm
        code = prgm if isinstance(prgm, InstructionStream) and not alone else program.linked()
        if debug:
            print(code.listing(), end="")
        if isinstance(active := cellar.active(self.target), InstructionStream) and active.prgm is program:
            cellar.set_active(self.target, active, finished=True)
        if isinstance(params, tuple | list):
            params = ExecParams(0, 0, *params)
        async_ = async_ or mode == "async"
        wanted = mode, stop, alone and self.target == "SPU"

        if isinstance(program, ParallelProgram):
            if n_spus < 1:
                raise ValueError(f"cannot run on {n_spus} cores: ask for at least one")
            shares = (params_for_rank(params or ExecParams(), program, rank, n_spus) for rank in range(n_spus))
            threads = [
                ThreadInfo(code.start(*share.arguments(self.target), rank=share.p1, ranks=n_spus), *wanted)
                for share in shares
            ]
            if async_:
                return [self._hold(thread) for thread in threads]
            cellar.join([thread.run for thread in threads])
            return [thread.result() for thread in threads]
        if n_spus != 1:
            raise ValueError("only a ParallelProgram or ParallelInstructionStream runs on several cores")
        arguments = params.arguments(self.target) if params else ()
        if async_:
            return self._hold(ThreadInfo(code.start(*arguments), *wanted))
        return ThreadInfo(code.run(*arguments), *wanted).result()

    def _hold(self, thread: ThreadInfo) -> ThreadInfo:
        for ended in [other for other in self._unjoined if other.run.done]:
            self._unjoined.discard(ended)
            ended.run.synchronize()
        self._unjoined.add(thread)
        return thread

    def join(self, thread: ThreadInfo) -> Any:
        try:
            thread.run.join()
        finally:
            if thread.run.done:
                self._unjoined.discard(thread)
        return thread.result()

    def suspend(self, thread: ThreadInfo) -> None:
        thread.run.suspend()

    def resume(self, thread: ThreadInfo) -> None:
        thread.run.resume()

    def cancel(self, thread: ThreadInfo) -> None:
        thread.run.cancel()
        self._unjoined.discard(thread)
