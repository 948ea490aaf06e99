"""A formula or a clause in its plain spelling, which reads the same wherever it is put."""

from symbound.language.syntax import Node
from symbound.language.tokens import Place, Token
from symbound.language.vocabulary import Vocabulary

_BINDING = {
    "or": 1, "and": 2, "not": 3, "compare": 4, "member": 4, "add": 5, "multiply": 6, "negate": 7, "power": 8,
}  # fmt: skip
_ATOM = 9


def plain(node: Node, binding: int = 0) -> str:
    """In brackets, if it binds less tightly than asked."""
    text = _text(node)
    return f"({text})" if _BINDING.get(node.kind, _ATOM) < binding else text


def as_operand(node: Node) -> str:
    return plain(node, _BINDING["power"])


def _text(node: Node) -> str:
    own, children = _BINDING.get(node.kind, 0), node.children
    match node.kind:
        case "number":
            return node.text
        case "name":
            typed = Token("name", node.text, Place(node.text, 0, len(node.text)))
            return node.text if Vocabulary().separated([typed]) == [typed] else rf"\mathit{{{node.text}}}"
        case "add" | "multiply":
            marks = (" + ", " - ", "negate") if node.kind == "add" else ("*", "/", "invert")
            return plain(children[0], own + 1) + "".join(
                marks[1] + plain(child.children[0], own + 1)
                if child.kind == marks[2]
                else marks[0] + plain(child, own + 1)
                for child in children[1:]
            )
        case "negate" | "not":
            return ("-" if node.kind == "negate" else "not ") + plain(children[0], own)
        case "power" | "product":
            return f"{plain(children[0], _ATOM)}^{plain(children[1], _BINDING['negate'])}"
        case "compare":
            links = (f" {mark} {plain(side, own + 1)}" for mark, side in zip(node.text.split(), children[1:]))
            return plain(children[0], own + 1) + "".join(links)
        case "and" | "or" | "member":
            word = "in" if node.kind == "member" else node.kind
            return f" {word} ".join(plain(child, own + 1) for child in children)
    items = ("..", ", ")[node.kind != "integers"].join(map(plain, children))
    match node.kind:
        case "reals":
            return "R"
        case "interval":
            return node.text[0] + items + node.text[1]
        case "set" | "integers" | "hull":
            return "hull" * (node.kind == "hull") + f"{{{items}}}"
    return items if (node.kind, node.text) == ("tuple", "each") else f"{node.text}({items})"
