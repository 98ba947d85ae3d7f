"""A notebook cell as plain Python: IPython reads its magics, and only the code in them is kept."""

import ast
import re
import warnings

RUN_THEIR_CODE = ("time", "capture", "prun")
MOST_WORK = 500_000  # characters × magics: IPython reads the whole cell again for each


def parse_cell(source: str) -> list[ast.stmt]:
    with warnings.catch_warnings(action="ignore"):
        try:
            return ast.parse(source).body
        except SyntaxError:
            if len(source) * len(re.findall(r"(?m)^\s*[%!?/,;]|= *[%!]|\?$", source)) > MOST_WORK:
                raise
            from IPython.core.inputtransformer2 import TransformerManager  # slow, and seldom needed

            tree = ast.parse(TransformerManager().transform_cell(source))
    return list(ast.fix_missing_locations(Unwrapped().visit(tree)).body)


class Unwrapped(ast.NodeTransformer):
    """IPython turns each magic into a call of get_ipython()."""

    def visit_Expr(self, node: ast.Expr) -> ast.AST | list[ast.stmt]:
        code = _code_in(node.value)
        return self.generic_visit(node) if code is None else parse_cell(code) or ast.Pass()

    def visit_Call(self, node: ast.Call) -> ast.AST:
        code = _code_in(node)
        return (
            self.generic_visit(node)
            if code is None
            else ast.parse(code or "None", mode="eval").body
        )


def _code_in(node: ast.expr) -> str | None:
    """What a magic runs, which may be nothing; None if this is no magic."""
    match node:
        case ast.Call(ast.Attribute(ast.Call(ast.Name("get_ipython"))), arguments):
            name, *rest = [getattr(argument, "value", "") for argument in arguments] or [""]
            return str(rest[-1]) if name in RUN_THEIR_CODE and rest else ""
    return None
