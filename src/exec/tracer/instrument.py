"""Adds counters to a Python program: python3 -I -c THIS OUT MAIN MODULE...

It writes OUT/code, which tracer.py runs, and OUT/blocks, which gives each block's file, by its
place among the arguments, and line. A block is a statement, a missing `else`, or a part of an
expression that is not always evaluated once. Counters in the code cost several times less than
`sys.settrace` does, and mean the same in every version of Python.
"""

import ast
import marshal
import os
import sys

# tracer.py has these in the same order.
OPERATORS = [ast.Eq, ast.NotEq, ast.Lt, ast.LtE, ast.Gt, ast.GtE]
REPEATING = (ast.For, ast.AsyncFor, ast.While, ast.FunctionDef, ast.AsyncFunctionDef)
# The file and the line of each block.
blocks: "list[tuple[int, int]]" = []


def parsed(text: str, beside: ast.AST) -> "list[ast.stmt]":
    statements = ast.parse(text).body
    for statement in statements:
        for node in ast.walk(statement):
            ast.copy_location(node, beside)
    return statements


def expression(text: str, beside: ast.AST) -> ast.expr:
    value: ast.expr = vars(parsed(text, beside)[0])["value"]
    return value


def does_nothing(statement: ast.stmt) -> bool:
    """Such as a docstring or a `__future__` import, in front of which nothing may stand."""
    if isinstance(statement, ast.Expr):
        return type(statement.value).__name__ in ("Constant", "Str")
    is_future = isinstance(statement, ast.ImportFrom) and statement.module == "__future__"
    return is_future or isinstance(statement, (ast.Global, ast.Nonlocal))


class Instrumenter(ast.NodeTransformer):
    def __init__(self, file: int) -> None:
        self.file = file

    def new_block(self, node: "ast.stmt | ast.expr") -> int:
        blocks.append((self.file, node.lineno))
        return len(blocks) - 1

    def counter(self, statement: ast.stmt, checks_cap: bool) -> "list[ast.stmt]":
        count = f"__counts__[{self.new_block(statement)}]"
        check = f"\nif not {count} & 255: __check_cap__()" if checks_cap else ""
        return parsed(f"{count} += 1{check}", statement)

    def counted_statements(self, body: "list[ast.stmt]", repeats: bool) -> "list[ast.stmt]":
        result = []
        for statement in body:
            if not does_nothing(statement):
                result += self.counter(statement, repeats)
                repeats = False
            result.append(statement)
        return result

    def counted(self, value: ast.expr) -> ast.expr:
        hit = expression(f"__hit__({self.new_block(value)})", value)
        return ast.copy_location(ast.BoolOp(ast.Or(), [hit, value]), value)

    def generic_visit(self, node: ast.AST) -> ast.AST:
        super().generic_visit(node)
        for field, part in ast.iter_fields(node):
            if isinstance(part, list) and part and isinstance(part[0], ast.stmt):
                setattr(node, field, self.counted_statements(part, isinstance(node, REPEATING)))
        if isinstance(node, ast.If) and not node.orelse:
            node.orelse = self.counter(node, False)
        elif isinstance(node, ast.BoolOp):
            node.values[1:] = map(self.counted, node.values[1:])
        elif isinstance(node, ast.IfExp):
            node.body, node.orelse = self.counted(node.body), self.counted(node.orelse)
        elif isinstance(node, ast.Lambda):
            node.body = self.counted(node.body)
        elif isinstance(node, ast.comprehension):
            # One block for each item, and one for each that passes the conditions.
            node.ifs += [self.counted(expression("True", last)) for last in node.ifs[-1:]]
            node.ifs.insert(0, self.counted(expression("True", node.iter)))
        return node

    def visit_Compare(self, node: ast.Compare) -> ast.AST:
        """`a < b` becomes `__compare__(place, 2, a, b) if __room__[place] else a < b`."""
        # The operands are written twice, so comparisons within comparisons would double and double.
        is_innermost = sum(isinstance(inner, ast.Compare) for inner in ast.walk(node)) == 1
        self.generic_visit(node)
        if not is_innermost or len(node.ops) > 1 or type(node.ops[0]) not in OPERATORS:
            return node
        place, operator = self.new_block(node), OPERATORS.index(type(node.ops[0]))
        noted = expression(f"__compare__({place}, {operator})", node)
        vars(noted)["args"] += [node.left, *node.comparators]
        room = expression(f"__room__[{place}]", node)
        return ast.copy_location(ast.IfExp(room, noted, node), node)


def imported_names(tree: ast.Module) -> "list[str]":
    names = []
    for statement in tree.body:
        if isinstance(statement, ast.Import):
            names += [alias.name for alias in statement.names]
        elif isinstance(statement, ast.ImportFrom) and statement.module and not statement.level:
            names.append(statement.module)
    return names


def main(out: str, paths: "list[str]") -> None:
    code, imports = {}, []
    for file, path in enumerate(paths):
        with open(path, "rb") as source:
            text = source.read()
        tree = ast.parse(text, path)
        imports += imported_names(tree)
        # Numba compiles functions to machine code, and could not compile the counters.
        if b"numba" not in text:
            Instrumenter(file).visit(tree)
        name = os.path.relpath(path, os.path.dirname(paths[0]))
        code[name] = compile(tree, path, "exec", dont_inherit=True)
    with open(os.path.join(out, "code"), "wb") as stored:
        marshal.dump((code, imports, len(blocks)), stored)
    with open(os.path.join(out, "blocks"), "w") as table:
        table.write(str([list(block) for block in blocks]))


sys.setrecursionlimit(10_000)
main(sys.argv[1], sys.argv[2:])
