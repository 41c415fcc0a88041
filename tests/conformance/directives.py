"""Reads the DejaGnu directives in the comments of GCC's tests, such as `{ dg-options "-fwrapv" }`."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from fnmatch import fnmatch

TRIPLE = "spu-unknown-elf"
# The "effective targets" that the SPU is. Clang has no nested functions, and so no trampolines.
FEATURES = {
    *("alloca", "c99_runtime", "double64plus", "fileio", "fpic", "indirect_jumps", "int128", "int32", "int32plus"),
    *("label_values", "longlong64", "return_address", "stdint_types", "untyped_assembly", "unwrapped"),
}
# What is left of local store beside a small program.
STACK_SIZE = 200_000

Word = str | list["Word"]


@dataclass
class Directives:
    flags: list[str] = field(default_factory=list)
    stack_size: int = 0
    obstacle: str = ""
    """Why the test is not for this target, if it is not."""


def read_group(tokens: Iterator[str]) -> list[Word]:
    words: list[Word] = []
    for token in tokens:
        if token == "}":
            break
        words.append(read_group(tokens) if token == "{" else token.strip('"'))
    return words


def flatten(word: Word) -> list[str]:
    return word.split() if isinstance(word, str) else [text for part in word for text in flatten(part)]


def selects(selector: Word) -> bool:
    match selector:
        case str():
            return selector in FEATURES or fnmatch(TRIPLE, selector)
        case ["target", *rest]:
            return selects(rest)
        case ["!", operand]:
            return not selects(operand)
        case [left, "&&", right]:
            return selects(left) and selects(right)
        case _:
            return any(selects(part) for part in selector)


def has_any(flags: Sequence[str], patterns: Word) -> bool:
    return any(fnmatch(flag, pattern) for pattern in flatten(patterns) for flag in flags)


def read(source: str, level: str) -> Directives:
    found = Directives([level])
    for line in re.findall(r"\{\s*(dg-.*)", source):
        match read_group(iter(re.findall(r'"[^"]*"|[{}]|[^\s{}"]+', line))):
            case ["dg-options" | "dg-additional-options", flags, *selector] if not selector or selects(selector):
                found.flags += flatten(flags)
            case ["dg-add-options", "stack_size"]:
                found.flags.append(f"-DSTACK_SIZE={STACK_SIZE}")
            case ["dg-require-stack-size", str(formula)]:
                products = (term.split("*") for term in formula.split("+"))
                found.stack_size = sum(math.prod(int(factor, 0) for factor in factors) for factors in products)
            case ["dg-require-effective-target", str(feature), *_] if feature not in FEATURES:
                found.obstacle = f"it requires {feature}"
            case ["dg-skip-if", reason, selector, *conditions] if selects(selector):
                included = conditions[0] if conditions else "*"
                excluded = conditions[1:]
                if has_any(found.flags, included) and not has_any(found.flags, excluded):
                    found.obstacle = f"it asks to be skipped: {reason}"
    return found
