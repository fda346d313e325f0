"""Everything that a caller can say, each line in several phrasings. Names in braces are facts of the case."""

from banksupport.env.lines import answers, reactions, requests

LINES: dict[str, tuple[str, ...]] = requests.LINES | answers.LINES | reactions.LINES
