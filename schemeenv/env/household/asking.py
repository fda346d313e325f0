"""The tool that puts a question to the applicant."""

from deskbench.desk import Json
from deskbench.expert.tools import BadCall, choice, find_id, text, tool
from deskbench.expert.visit import Reply, Visit
from schemeenv.env.household.decisions.interview import asked
from schemeenv.env.household.rules import HOUSEHOLD
from schemeenv.env.household.world import Family

_OF_ONE_PERSON = ("work", "age")
_OF_EVERYONE = ("away", "marriage", "school", "health")
_TOPICS = ("family", *_OF_EVERYONE, "house", "land", *_OF_ONE_PERSON, "anything_else")


def named_so_far(visit: Visit[Family]) -> list[str]:
    return [id for id, person in visit.world.people.items() if not person["forgotten"] or f"named:{id}" in visit.shown]


def find_person(visit: Visit[Family], given: str, *others: str) -> str:
    return find_id(given, [*named_so_far(visit), *others], "person", '`ask` with the topic "family"')


@tool(
    "Question the applicant.",
    choice("topic", "", _TOPICS),
    text("person", "An id, such as P2. For `work` and `age` only: other topics cover everyone.").optional(),
)
def ask(visit: Visit[Family], topic: str, person: str = "") -> Reply:
    world, applicant = visit.world, visit.world.applicant
    if topic in _OF_ONE_PERSON:
        if not person:
            raise BadCall(f"The topic {topic} needs `person`: an id, such as P1.")
        person = find_person(visit, person)
        answer = world.look("ask", f"{topic}:{person}")
        return Reply(f"Applicant: {applicant.tell_of(topic, person, answer)}", answer, (asked(topic, person),))
    if person:  # The answer covers them, with everyone else.
        find_person(visit, person, HOUSEHOLD)
    if topic == "anything_else":
        return _afterthought(visit)
    answer = world.look("ask", topic)
    if topic == "family":
        return _introduce(world, "family", answer)
    if topic in _OF_EVERYONE:
        named = named_so_far(visit)
        answer = {id: said for id, said in answer.items() if id in named}
        shows = tuple(asked(topic, id) for id in named)
        return Reply(f"Applicant: {applicant.tell_of_all(topic, answer)}", answer, shows)
    said = applicant.describe_house(answer) if topic == "house" else applicant.describe_land(answer[HOUSEHOLD])
    return Reply(f"Applicant: {said}", answer, (asked(topic),))


def _afterthought(visit: Visit[Family]) -> Reply:
    world = visit.world
    told = sum(f"afterthought:{number}" in visit.shown for number in range(len(world.afterthoughts)))
    if (more := world.look("ask", "anything_else", told)) is None:
        return Reply(f"Applicant: {world.applicant.say_that_is_all()}")
    if "person" in more:
        reply = _introduce(world, "forgotten", [more["person"]])
    else:
        reply = Reply(f"Applicant: {world.applicant.add_request(more['request'])}")
    return Reply(reply.text, more, (*reply.shows, f"afterthought:{told}"))


def _introduce(world: Family, lead: str, people: list[Json]) -> Reply:
    ids = [person["id"] for person in people]
    return Reply(f"Applicant: {world.applicant.introduce(lead, ids)}", people, tuple(f"named:{id}" for id in ids))
