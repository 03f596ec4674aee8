"""Runs what instrument.py made, which lies beside this file: python3 THIS MAIN ARGUMENT...

mod.rs describes the orders and the record. With FLIPJUDGE_SERVE set, this is a fork server too.
Its runs only guide, so it imports ahead whatever the program does, and never shuts down in full.
"""

import atexit
import builtins
import gc
import io
import marshal
import os
import sys

# The C halves of these modules, which no file of the user's can shadow.
struct, signal, operator = map(__import__, ("_struct", "_signal", "_operator"))

ENDED, OVER_WORK = 0, 1
END_OF_RECORD = 0x65636172746A66FF
PAIRS_PER_PLACE, MAX_PAIRS = 8, 4096
OPERATORS = [getattr(operator, name) for name in ("eq", "ne", "lt", "le", "gt", "ge")]
# The program may replace these.
STREAMS = sys.stdout, sys.stderr
get_limit, set_limit = sys.getrecursionlimit, sys.setrecursionlimit

with open(os.path.join(os.path.dirname(__file__), "code"), "rb") as stored:
    code_by_name, imports, block_count = marshal.load(stored)
counts, room = [0] * block_count, [PAIRS_PER_PLACE] * block_count
pairs: "list[int]" = []


def finish(ending: int, exit_code: int) -> None:
    hits = [word for block, count in enumerate(counts) if count for word in (block, count)]
    words = [*pairs, *hits, len(pairs) // 3, len(hits) // 2, ending, END_OF_RECORD]
    if os.getpid() == own_pid:
        with open(record_file, "wb") as record:
            record.write(struct.pack(f"{len(words)}q", *words))
    os._exit(exit_code)


def check_cap() -> None:
    if sum(counts) > max_work:
        finish(OVER_WORK, 1)


def hit(block: int) -> None:
    counts[block] += 1
    if not counts[block] & 255:
        check_cap()


def compare(place: int, which: int, left: object, right: object) -> object:
    room[place] = max(room[place] - 1, 0)
    if type(left) is int and type(right) is int and left != right:
        fits = max(abs(left), abs(right)) < 2**63 and len(pairs) < 3 * MAX_PAIRS
        pairs.extend((place, left, right) if fits else ())
    return OPERATORS[which](left, right)


def prepare(path: str) -> "dict[str, object]":
    """Sets the interpreter up as `python3 MAIN` would, and gives the program's globals."""
    home = sys.path[0] = os.path.dirname(path)
    own = {os.path.join(home, name): code for name, code in code_by_name.items()}
    loader = sys.modules["_frozen_importlib_external"].SourceFileLoader
    usual = loader.get_code
    loader.get_code = lambda self, name: own.get(self.path) or usual(self, name)
    vars(builtins).update(
        __counts__=counts, __room__=room, __hit__=hit, __compare__=compare, __check_cap__=check_cap
    )
    # The frames of this file must not use up the program's recursion.
    vars(sys).update(setrecursionlimit=lambda limit: set_limit(min(limit + 8, 2**31 - 1)))
    sys.setrecursionlimit(get_limit())
    main = sys.modules["__main__"] = type(sys)("__main__")
    main.__file__ = path
    return vars(main)


def serve() -> None:
    """Returns once in each clone."""
    own_names = {name.split("/")[0].partition(".")[0] for name in code_by_name}
    for name in imports:
        try:
            if name.partition(".")[0] not in own_names:
                __import__(name)
        except Exception:  # noqa: BLE001, S110 (the program will meet the same error)
            pass
    sys.stdout.flush()
    compile("", "", "exec")
    gc.collect()
    gc.freeze()
    os.fork()
    words = os.read(3, 1 << 16).split(b"\0")[:-1]
    os.close(3)
    sys.argv = [os.fsdecode(word) for word in words[-len(sys.argv) :]]


def take_orders() -> "tuple[int, int, bytes]":
    """Gives the cap on work, the cap on time, and any source to run in place of MAIN."""
    end = os.fstat(0).st_size - 32
    work, microseconds, _, length = struct.unpack("4q", os.pread(0, 32, end))
    source = os.pread(0, length, end - length)
    os.ftruncate(0, end - length)
    return work, microseconds, source


def shut_down() -> None:
    """What the interpreter's shutdown does that could show in the output."""
    if "threading" in sys.modules:
        sys.modules["threading"]._shutdown()
    atexit._run_exitfuncs()
    kinds = (io.TextIOWrapper, io.BufferedWriter, io.BufferedRandom)
    opened = [thing for thing in gc.get_objects() if type(thing) in kinds]
    for stream in (sys.stdout, *opened, *STREAMS):
        try:
            stream.flush()
        except (AttributeError, OSError, ValueError):
            pass


names = prepare(sys.argv[1])
if os.environ.pop("FLIPJUDGE_SERVE", None):
    if "LD_PRELOAD" in os.environ:
        sys.exit("the fork server's library is not in place")
    serve()
del sys.argv[0]
max_work, microseconds, edited = take_orders()
own_pid, record_file, exit_code = os.getpid(), os.dup(2), 0
if "random" in sys.modules:
    sys.modules["random"].seed(0)
# Nothing catches this signal, since a handler would not run during a long call into C.
signal.setitimer(signal.ITIMER_PROF, microseconds / 1e6)
try:
    path = sys.argv[0]
    program = compile(edited, path, "exec") if edited else code_by_name[os.path.basename(path)]
    exec(program, names)  # noqa: S102
except SystemExit as stop:
    exit_code = stop.code & 255 if isinstance(stop.code, int) else int(stop.code is not None)
except BaseException as error:  # noqa: BLE001 (as the interpreter does)
    os.write(record_file, f"{type(error).__name__}\n".encode())
    exit_code = 1
shut_down()
finish(ENDED, exit_code)
