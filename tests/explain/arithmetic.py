"""Does the sum that a learner reads really come to the result printed after it?"""

import math
import re

SUPERSCRIPTS = str.maketrans("⁻⁰¹²³⁴⁵⁶⁷⁸⁹·", "-0123456789.")


def value(text):
    """Evaluate one side of a working. The text is the library's own."""
    text = re.sub("[⁻⁰¹²³⁴⁵⁶⁷⁸⁹·]+", lambda power: f"**({power[0].translate(SUPERSCRIPTS)})", text)
    text = re.sub(r"\|([^|]*)\|", r"abs(\1)", text)
    text = text.replace("%", "/100")
    text = re.sub(r"√([\d.]+)", r"√(\1)", text)
    text = text.translate(str.maketrans("−×[]{}", "-*()()")).replace("√", "sqrt").replace("^", "**")
    return eval(text, {"sqrt": math.sqrt, "exp": math.exp})
