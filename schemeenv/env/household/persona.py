"""A case as a reader of its transcript needs it: what the family asks for, each person, and then the handbook."""

from deskbench.desk import Json
from deskbench.expert.handbook import Amendment


def describe_family(facts: Json) -> Json:
    return {
        "today": facts["today"],
        "district": facts["district"],
        "asks for": [_request(each) for each in facts["requests"]],
        **{f"{person['id']}: {person['name']}": _person(person) for person in facts["people"]},
        "the home": {**facts["home"]["says"], "papers": facts["home"]["papers"] or "none"},
        "already enrolled": [f"{person} in {scheme}" for person, scheme in facts["register"]] or "nobody",
        "the handbook": {**facts["rules"], "amendments": [Amendment(*each)._asdict() for each in facts["amendments"]]},
    }


def _request(request: Json) -> str:
    return f"{request['scheme']} for {request['for']}" + (f", with {request['push']}" if request["push"] else "")


def _person(person: Json) -> Json:
    return {
        "relation": person["relation"].replace("_", " ").replace("husbands", "husband's").replace("sons", "son's"),
        "born": person["born"],
        **({"named": "only when asked if there is anything else"} if person["forgotten"] else {}),
        "the applicant says": {topic: answer for topic, answer in person["says"].items() if answer},
        "papers": person["papers"] or "none",
    }
