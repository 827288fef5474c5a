"""The columns of a journal file and of a rubric list, and the headings that offices give them."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

from django.conf import settings
from django.utils import translation
from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

from dms.text.names import fold

CUSTOM, IGNORED, SERIAL = "custom", "ignored", "serial"
CUSTOM_PREFIX = "custom:"
# These are kept as custom fields, and also say something of the card.
ACCESS_MARK, COMPLETION_MARK = "access_mark", "completion_mark"
KEPT_AS_CUSTOM = (CUSTOM, ACCESS_MARK, COMPLETION_MARK)
LONGEST_HEADING = 200
ABBREVIATIONS = {
    "номер": "n|no|nr|ном",
    "вх": "вход|входящ..о?",
    "исх": "исход|исходящ..о?",
    "рег": "регистр|регистрации|регистрационный",
    "отв": "ответств|ответственн..",
    "исп": "исполнител[ьия]|исполнени[яие]",
    "док": "документа?|письма|обращения|инцидента|заявки|заявления|сообщения|запроса|жалобы",
    "краткое": "кр|кратк",
    "содержание": "содерж",
}
ABOUT_ACCESS = re.compile(
    r"\b(?:доступа?|гриф|дсп|конфиденциальн\w*|секретно\w*|ограничительная|пользования служебного)\b"
)
SHORT_FORM = re.compile("|".join(f"(?P<{short}>{forms})" for short, forms in ABBREVIATIONS.items()))


@lru_cache(1000)
def heading_key(heading: str) -> str:
    """Equal for `Вх. №` and `Номер входящего`: case, punctuation, abbreviation and word order do not count."""
    words = re.findall(r"[^\W_]+", fold(heading[:LONGEST_HEADING]).replace("№", " номер "))
    short = (found.lastgroup or word if (found := SHORT_FORM.fullmatch(word)) else word for word in words)
    return " ".join(sorted(word for word in short if word != "и"))


@dataclass(frozen=True)
class Vocabulary:
    """`columns` gives each column's label and sure headings. A heading in `guesses` takes its first free column."""

    columns: Mapping[str, tuple[StrOrPromise, str]]
    guesses: Mapping[str, tuple[str, ...]]
    required: str
    otherwise: str

    @cached_property
    def _sure(self) -> dict[str, str]:
        named = {column: [column, *headings.split("|")] for column, (_label, headings) in self.columns.items()}
        return {heading_key(heading): column for column in named for heading in named[column] if heading}

    @cached_property
    def _guessed(self) -> dict[str, tuple[str, ...]]:
        guessed = {heading_key(one): columns for some, columns in self.guesses.items() for one in some.split("|")}
        # A download is headed by the labels, in the language of whoever took it.
        for language, _name in settings.LANGUAGES:
            with translation.override(language):
                for column in self.columns:
                    guessed.setdefault(heading_key(self.label(column)), (column,))
        return guessed

    def label(self, column: str) -> str:
        return str(self.columns[column][0]) if column in self.columns else column.removeprefix(CUSTOM_PREFIX)

    def choices(self) -> dict[str, str]:
        """All that a column can be taken for, with labels."""
        custom = {CUSTOM: str(_("Custom field"))} if self.otherwise == CUSTOM else {}
        return {column: self.label(column) for column in self.columns} | custom | {IGNORED: str(_("Do not import"))}

    def knows(self, heading: str) -> bool:
        return len(heading) <= LONGEST_HEADING and self.match([heading])[0] not in (self.otherwise, *KEPT_AS_CUSTOM)

    def match(self, headings: Sequence[str], chosen: Mapping[str, str] | None = None) -> list[str]:
        """The column of each heading. `chosen`, by folded heading, overrules the vocabulary."""
        keys = ["" if heading.startswith(CUSTOM_PREFIX) else heading_key(heading) for heading in headings]
        columns = [
            (chosen or {}).get(fold(heading)) or self._sure.get(key, "")
            for heading, key in zip(headings, keys, strict=True)
        ]
        # A remark in brackets, as in “Срок (дд.мм.гггг)”, makes a sure heading a guess.
        bare = [key and heading_key(re.sub(r"\(.*\)", "", one)) for one, key in zip(headings, keys, strict=True)]
        guesses = [(key, (self._sure[key],)) for key in bare if key in self._sure] + list(self._guessed.items())
        for guess, options in guesses:
            for position, key in enumerate(bare):
                if key == guess and not columns[position]:
                    free = (one for one in options if one not in columns and self._may_guess(guess, one, columns))
                    columns[position] = next(free, "")
        for position, key in enumerate(keys):
            if not columns[position] and ACCESS_MARK in self.columns and ABOUT_ACCESS.search(key):
                columns[position] = ACCESS_MARK
        return [column or self.otherwise for column in columns]

    @staticmethod
    def _may_guess(key: str, column: str, taken: list[str]) -> bool:
        """Beside a sender, an outgoing number is the sender's; without one, the journal is of outgoing letters."""
        return not ("исх" in key.split() and column.startswith("number") and "correspondent" in taken)


JOURNAL = Vocabulary(
    columns={
        "external_id": (_("External id"), "Внешний идентификатор|Идентификатор|Внешний ID"),
        "journal": (_("Journal"), "Журнал|Журнал регистрации"),
        "number": (_("Registration number"), "Рег. №|Рег. № документа|Регистрационный индекс|Вх. рег. №"),
        "registered_at": (
            _("Registration date"),
            "Дата регистрации|Дата и время регистрации|Дата регистрации документа|Зарегистрирован|Зарегистрировано",
        ),
        "kind": (_("Kind of document"), "Вид|Вид документа"),
        "urgency": (_("Urgency"), "Срочность"),
        "access": (_("Access"), "Доступ|Гриф|Гриф доступа|Уровень доступа|Гриф ограничения доступа|Тип доступа"),
        "summary": (_("Summary"), "Краткое содержание|Краткое содержание документа"),
        "text": (_("Text"), "Текст|Текст документа|Полный текст"),
        "rubrics": (_("Rubrics"), "Рубрика|Рубрики"),
        "correspondent": (
            _("Correspondent"),
            "Корреспондент|От кого|От кого поступил|От кого поступил документ|Отправитель|Наименование корреспондента",
        ),
        "addressee": (_("Addressee"), "Адресат|Адресаты|Кому|Кому адресован|Кому адресовано|Кому адресован документ"),
        "registrar": (_("Registrar"), "Регистратор|Зарегистрировал|Кто зарегистрировал"),
        "operator": (_("Keyed in by"), "Оператор"),
        "department": (_("Registering unit"), "Подразделение|Подразделение регистратора|Регистрирующее подразделение"),
        "executors": (_("Executors"), "Отв. исп.|ФИО отв. исп."),
        "due_on": (_("Due date"), "Срок исполнения|Срок исполнения документа|Исполнить до|Плановая дата исполнения"),
        "completed_at": (
            _("Completion date"),
            "Дата исполнения|Дата исполнения документа|Фактическая дата исполнения|Дата фактического исполнения",
        ),
        "card_state": (_("State of the card"), ""),
        "sender_number": (_("Sender's number"), "Номер отправителя|Исх. № корреспондента|Исх. № отправителя"),
        "sender_date": (_("Sender's date"), "Дата отправителя|Исх. дата отправителя|Исх. дата корреспондента"),
        "received_on": (_("Date of receipt"), ""),
        "correspondent_address": (
            _("Correspondent's address"),
            "Адрес заявителя|Адрес корреспондента|Адрес отправителя",
        ),
        "co_applicants": (_("Other applicants"), "Другие заявители|Соавторы"),
        "complaint_about": (_("Complaint about"), ""),
        "rubric_results": (_("Result for each rubric"), ""),
        "dispatched_at": (_("Date of dispatch"), ""),
        "dispatch_method": (_("Way of dispatch"), "Способ отправки"),
        "annulment_reason": (_("Reason for annulment"), "Причина аннулирования"),
        "task_tree": (_("Task tree"), ""),
        # An office's own columns of this kind are filled in freely, so they stay custom fields.
        "delivery": (_("Delivered how"), ""),
        "sheets": (_("Sheets in the letter"), ""),
        "sender_signer": (_("Sender's signer"), ""),
        "sender_email": (_("E-mail in the letter"), ""),
        "sender_phone": (_("Phone in the letter"), ""),
        # These are read into the columns above, and are not exported.
        "co_executors": (_("Co-executors"), "Соисполнитель|Соисполнители"),
        "number_and_date": (
            _("Registration number and date"),
            "Рег. № и дата|Вх. № и дата|Дата поступления и индекс документа|Дата поступления и номер документа",
        ),
        "sender_number_and_date": (_("Sender's number and date"), ""),
        "recipients": (_("Outside recipients"), ""),
        ACCESS_MARK: (_("Mark of restricted access"), ""),
        COMPLETION_MARK: (_("Mark of completion"), ""),
        SERIAL: (_("Row counter (not kept)"), "№ п/п|№ пп|п/п|№ по порядку|Порядковый номер"),
    },
    guesses={
        "Заявитель|ФИО заявителя|Автор обращения|Откуда|Откуда поступил|Адресант": ("correspondent",),
        "Вх. №|Вх. № документа": ("number",),
        "Дата поступления|Дата поступления документа|Дата получения|Вх. дата|Поступил": (
            "registered_at",
            "received_on",
        ),
        "Номер|№": ("number", SERIAL),
        "Дата|Дата и время": ("registered_at",),
        "Исх. №|Исх. № документа|Номер документа|Индекс документа": ("number", "sender_number"),
        "Исх. дата|Дата документа|Дата исх. документа": ("registered_at", "sender_date"),
        "Дата создания|Дата подачи|Дата открытия": ("registered_at",),
        "Дата отправки": ("registered_at", "dispatched_at"),
        "Исх. № и дата|Дата и номер документа|Дата и индекс документа": ("number_and_date", "sender_number_and_date"),
        "Исполнитель|ФИО исполнителя|Кому направлен|Кому передан|Кому поручено": ("executors",),
        "Ответственный": ("executors",),
        "Контрольный срок|Контрольная дата|Срок|Срок ответа|Срок рассмотрения": ("due_on",),
        "Дата завершения|Дата выполнения|Дата закрытия|Дата снятия с контроля": ("completed_at",),
        "Дата окончания": ("completed_at",),
        "Отметка об исполнении|Отметка об исполнении документа|Отметка о выполнении|Исполнено|Выполнено": (
            COMPLETION_MARK,
        ),
        "Отметка об исполнении документа и направлении его в дело|Отметка о снятии с контроля": (COMPLETION_MARK,),
        "Статус|Состояние|Статус исполнения|Статус документа|Состояние документа|Ход исполнения": (COMPLETION_MARK,),
        "Заголовок|Заголовок к тексту|Суть обращения|О чем": ("summary",),
        "Содержание|Содержание документа": ("summary", "text"),
        "Тематика|Категория вопроса": ("rubrics",),
        "Тема|Тема документа|Наименование документа": ("summary",),
        "Тип документа": ("kind",),
        "Приоритет": ("urgency",),
        "Получатель|Куда|Куда направлен|Кому отправлен|Кому отправлено": ("addressee",),
    },
    required="registered_at",
    otherwise=CUSTOM,
)
# Headings that are plain only in a journal of appeals.
OF_APPEALS = {
    heading_key(heading): column
    for column, headings in {
        "correspondent": "ФИО|Ф.И.О.|Фамилия, имя, отчество|Гражданин|ФИО гражданина|Ф.И.О. заявителя",
        "correspondent_address": "Адрес|Почтовый адрес|Адрес проживания|Адрес места жительства|Место жительства",
        COMPLETION_MARK: "Дата ответа|Дата ответа заявителю|Дата и номер ответа",
    }.items()
    for heading in headings.split("|")
}
COLUMNS = tuple(JOURNAL.columns)[: list(JOURNAL.columns).index("co_executors")]
MOMENTS = ("registered_at", "completed_at", "dispatched_at")
DAYS = ("due_on", "sender_date", "received_on")
# Custom fields that are written after registration, so that models must not learn from them.
FILLED_LATER = {
    heading_key(heading)
    for heading in (
        *("Резолюция", "Текст резолюции", "Результат", "Результат рассмотрения", "Отметка об исполнении", "Исполнено"),
        *(
            "Статус",
            "Состояние",
            "Ответ",
            "Дата ответа",
            "Номер ответа",
            "Номер дела",
            "В дело",
            "Расписка в получении",
        ),
    )
}

ANSWER = re.compile(r"\b(?:ответа?|резолюци[яи]|результат)\b")


def is_filled_later(heading: str) -> bool:
    key = heading_key(heading)
    return key in FILLED_LATER or bool(ANSWER.search(key)) or JOURNAL.match([heading]) == [COMPLETION_MARK]


RUBRIC_LIST = Vocabulary(
    columns={
        "name": (_("Name of the rubric"), "Название|Наименование|Название рубрики|Наименование рубрики|rubric"),
        "code": (_("Code"), "Код|Код рубрики|Код вопроса|Шифр|Индекс"),
        "parent": (
            _("Parent rubric"),
            "Родитель|Родительская рубрика|Код родителя|Родительский код|Вышестоящая рубрика|Входит в|parent_code",
        ),
        "keywords": (_("Key words"), "Ключевые слова|key words"),
        SERIAL: JOURNAL.columns[SERIAL],
    },
    guesses={"Рубрика|Вопрос|Наименование вопроса|Тема|Тематика": ("name",), "Раздел": ("parent",)},
    required="name",
    otherwise=IGNORED,
)
