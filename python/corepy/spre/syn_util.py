"""Words as binary digits."""


def DecToBin(number: int) -> str:
    return f"{number & 0xFFFFFFFF:039_b}".replace("_", " ")


def BinToDec(digits: str) -> int:
    return int(digits.replace(" ", ""), 2)
