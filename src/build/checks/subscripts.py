"""Runs a script, and adds the index and the size to an IndexError: python3 -c THIS SCRIPT ARG...

Python does not say either. So the subscripts on the failing line are worked out again, as far as
that can be done without running any of the script's own code.
"""

import os
import sys

# Those of a subscript that can be worked out again. Of calls, only those of `len` can.
HARMLESS = """Subscript Name Attribute Constant BinOp UnaryOp Load Store Del Add Sub Mult FloorDiv
    Mod LShift RShift BitAnd BitOr BitXor USub Invert"""


def out_of_range(error: BaseException, script: str) -> "str | None":
    import ast

    def is_harmless(part: ast.AST) -> bool:
        is_len = isinstance(part, ast.Call) and ast.unparse(part.func) == "len"
        return is_len or type(part).__name__ in HARMLESS.split()

    trace = error.__traceback__
    while trace and trace.tb_next:
        trace = trace.tb_next
    if not trace:
        return None
    frame, line = trace.tb_frame, trace.tb_lineno
    with open(frame.f_code.co_filename, "rb") as source:
        nodes = ast.walk(ast.parse(source.read(), script))
    subscripts = [node for node in nodes if isinstance(node, ast.Subscript) and node.lineno == line]
    # Since Python 3.11, an instruction knows the column that its expression ends at.
    positions = list(getattr(frame.f_code, "co_positions", list)())
    if positions:
        end = positions[trace.tb_lasti // 2][3]
        subscripts = [node for node in subscripts if node.end_col_offset == end]
    if len(subscripts) != 1 or not all(map(is_harmless, ast.walk(subscripts[0]))):
        return None
    sequence, index = ast.unparse(subscripts[0].value), ast.unparse(subscripts[0].slice)
    names = {**frame.f_globals, **frame.f_locals}
    size, value = len(eval(sequence, names)), eval(index, names)
    return None if -size <= value < size else f"the index is {value}, and len({sequence}) is {size}"


def report(kind: "type[BaseException]", error: BaseException, *_: object) -> None:
    try:
        found = kind is IndexError and out_of_range(error, sys.argv[0])
    except Exception:  # noqa: BLE001 (the error is then reported as it is)
        found = None
    if found:
        error.args = (f"{error}: {found}",)
    sys.__excepthook__(kind, error, error.__traceback__)


def run(script: str) -> None:
    sys.path[0] = os.path.dirname(os.path.realpath(script))
    with open(script, "rb") as source:
        text = source.read()
    if b"threading" in text:
        import threading

        threading.excepthook = lambda died: report(died.exc_type, died.exc_value or SystemExit())
    sys.excepthook = report
    main = sys.modules["__main__"] = type(sys)("__main__")
    main.__file__ = script
    sys.setrecursionlimit(sys.getrecursionlimit() + 3)
    exec(compile(text, script, "exec", dont_inherit=True), vars(main))  # noqa: S102


del sys.argv[0]
run(sys.argv[0])
