"""The Python side of the fork server: python3 -c THIS SCRIPT PLACE_OF_SCRIPT_IN_ARGV

It warms the interpreter up and calls fork, from which python.c returns once for each case. Each
clone then runs the script as `python3 SCRIPT` would. It imports only what is built in or already
loaded, so that a module beside the script may shadow any other.
"""

import _ast
import _thread
import atexit
import gc
import io
import os
import sys

# Standard modules that do nothing on import but define names. (`random` reseeds after a fork.)
PRELOADED = """argparse array bisect cmath collections collections.abc copy dataclasses datetime
    decimal enum fractions functools heapq itertools json math numbers operator queue random re
    statistics string struct threading time types typing"""
STREAMS = sys.stdout, sys.stderr
GENERATOR = type(item for item in "")


def names_in(folder: str) -> "list[str]":
    """Nothing is imported from a folder that can't be listed, as in the sandbox."""
    try:
        return os.listdir(folder)
    except OSError:
        return []


def modules_in(folder: str) -> "set[str]":
    return {name.partition(".")[0] for name in names_in(folder) if not name.startswith("__")}


def imported_by(node: object) -> "list[str]":
    if isinstance(node, _ast.Import):
        return [alias.name for alias in node.names]
    return [node.module or ""] if isinstance(node, _ast.ImportFrom) and not node.level else []


def could_tell_order_of_imports(tree: object, own_modules: "set[str]") -> bool:
    """One import may give another's package a submodule, as `typing` gives `collections.abc`.

    A script that uses such a submodule too early fails, and a clone must fail as well.
    """
    parts, words = [tree], set()
    packages: set[str] = set()
    while parts:
        part = parts.pop()
        if isinstance(part, list):
            parts += part
        elif isinstance(part, str):
            words.add(part)
        elif isinstance(part, _ast.AST):
            packages.update({name.partition(".")[0] for name in imported_by(part)})
            parts += vars(part).values()
    library = os.path.dirname(os.__file__)
    submodules = {name for package in packages for name in modules_in(f"{library}/{package}")}
    return bool(packages & own_modules or words & (submodules | {"modules", "__import__"}))


def preload(source: bytes, path: str) -> None:
    """Does once the imports that the script would do on every case.

    Those that it starts with are done in the same order as ever. Those that come after other code
    are brought forward only if that code has no way to tell.
    """
    own_folders = [sys.path[0], *os.environ.get("PYTHONPATH", "").split(":")]
    own_modules = {name for folder in own_folders for name in modules_in(folder)}
    standard = getattr(sys, "stdlib_module_names", None)
    if standard is None or own_modules & standard or b"sys.path" in source:
        return
    tree = compile(source, path, "exec", _ast.PyCF_ONLY_AST, dont_inherit=True)
    keeps_order = could_tell_order_of_imports(tree, own_modules)
    for statement in getattr(tree, "body", ()):
        for name in imported_by(statement) or [""]:
            if name in PRELOADED.split():
                __import__(name)
            elif keeps_order and name not in sys.modules:
                return


def hide_own_frame() -> None:
    """This file's frame lies under the script's, and must not use up a level of its recursion."""
    get_limit, set_limit = sys.getrecursionlimit, sys.setrecursionlimit
    vars(sys).update(
        getrecursionlimit=lambda: get_limit() - 1,
        setrecursionlimit=lambda limit: set_limit(limit + (limit < 2**31 - 1)),
    )
    set_limit(get_limit() + 1)


def new_main(path: str) -> "dict[str, object]":
    main = sys.modules["__main__"] = type(sys)("__main__")
    loader = sys.modules["_frozen_importlib_external"].SourceFileLoader("__main__", path)
    names = vars(main)
    names.update({name: globals()[name] for name in INTERPRETERS_NAMES})
    names.update(__loader__=loader, __file__=path, __cached__=None)
    return names


def acts_at_shutdown(thing: object) -> bool:
    if type(thing) is GENERATOR:
        return getattr(thing, "gi_frame", None) is not None
    if type(thing) in (io.FileIO, io.BufferedReader, io.TextIOWrapper):
        return getattr(thing, "mode", "w") not in ("r", "rb", "rt")
    return True


def needs_shutdown() -> bool:
    """Whether anything is left that the interpreter's shutdown would run, flush or wait for."""
    if (
        _thread._count()
        or vars(atexit)["_ncallbacks"]() != CALLBACKS
        or (sys.stdout, sys.stderr) != STREAMS
        or not sys.modules.keys().isdisjoint(("_ctypes", "_cffi_backend"))
    ):
        return True
    things = gc.get_objects()  # What the server made is frozen, and is not listed.
    kinds = set(map(type, things))
    classes = [thing for thing in things if isinstance(thing, type)] if type in kinds else []
    if any("__del__" in vars(kind) for kind in classes):
        return True
    finalized = {kind for kind in kinds if hasattr(kind, "__del__")}
    return bool(finalized) and any(
        acts_at_shutdown(thing) for thing in things if type(thing) in finalized
    )


def exit_quickly(code: object) -> None:
    """Skips the shutdown, which takes longer than most cases do, where nobody could tell."""
    if (code is None or type(code) is int and 0 <= code < 256) and not needs_shutdown():
        try:
            sys.stdout.flush()
            sys.stderr.flush()
        except (OSError, ValueError):
            return
        os._exit(code or 0)
    gc.unfreeze()


INTERPRETERS_NAMES = [name for name in globals() if name in ("__annotations__", "__builtins__")]
if sys.implementation.name != "cpython" or "LD_PRELOAD" in os.environ:
    sys.exit("python.c is not in place")
script, place = sys.argv[1], int(sys.argv[2])
if sys.path[0] == "":
    sys.path[0] = os.path.dirname(os.path.realpath(script))
with open(script, "rb") as file:
    text = file.read()
compiled = compile(text, script, "exec", dont_inherit=True)
preload(text, script)
if b"gc" in text and b"freeze" in text:
    sys.exit("what the script freezes would be missed by needs_shutdown")
if b"thread" not in text:  # Other threads have no frame of this file under them.
    hide_own_frame()
function_type: type = type(preload)
# Nothing here may keep hold of the script's globals, or the shutdown would not finalize them.
to_run = [function_type(compiled, new_main(script))]
CALLBACKS = vars(atexit)["_ncallbacks"]()
needs_shutdown()
gc.collect()
gc.freeze()

os.fork()
words = [os.fsdecode(word) for word in os.read(3, 1 << 16).split(b"\0")[:-1]]
os.close(3)
vars(sys).update(argv=words[place:], orig_argv=words)
try:
    to_run.pop()()
except SystemExit as stop:
    exit_quickly(stop.code)
    raise
except BaseException as error:  # noqa: BLE001 (as the interpreter does, less this file's frame)
    trace = error.__traceback__ and error.__traceback__.tb_next
    sys.excepthook(type(error), error.with_traceback(trace), trace)
    sys.exit(1)
exit_quickly(0)
