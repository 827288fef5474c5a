"""Words that say nothing about a text's subject. They are spelled as `words` and `lemma` give them."""

from dms.text.words import lemma, words

# The few that search passes over: "не" or "без" in a query is meant.
CONNECTIVES = frozenset(words("а в во для до за и из или к ко на о об от по при с со у a an and for in of on the to"))

_FUNCTION_WORDS = """
    без вместо кроме между над около перед под после про через
    будто да если зато как когда либо но однако пока хотя чем что чтоб чтобы
    бы ведь вот даже еще же именно ли лишь не нет ни ну просто разве только уж уже хоть
    я ты он она оно они мы вы себя мой твой свой наш ваш его ее их сам весь все это этот тот то такой какой который кто
    другой никакой никто ничто один два три раз много сколько
    быть есть мочь стать являться можно надо нельзя нужно
    более больше вдруг всегда всего где далее зачем здесь иногда конечно куда менее наконец никак никогда опять очень
    потом потому почему почти поэтому сейчас снова совсем так также там теперь тогда тоже тут чуть
    are as at be been but by from had has have he if is it its not or our she that their they this was we were which
    will with would you your
"""
_COURTESIES = "благодарить данный добрый здравствовать здравствуйте пожалуйста просить просьба спасибо уважаемый"

STOP_WORDS = CONNECTIVES | frozenset(words(f"{_FUNCTION_WORDS} {_COURTESIES}"))


def is_stop_word(word: str) -> bool:
    """For a word from `words`, in any of its forms."""
    return word in STOP_WORDS or lemma(word) in STOP_WORDS
