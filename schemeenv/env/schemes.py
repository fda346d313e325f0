"""The built-in rulebooks. They are simplified for training and testing, and are not eligibility advice."""

from deskbench.desk import Json
from schemeenv.env.rulebook import rulebook_from_json

_PMKVY = {"age": {"min": 18, "max": 35}, "occupation": ["mason", "carpenter"], "income": {"max": 9_999}}
_MGNREGS = {"age": {"min": 18, "max": 60}, "occupation": "farm_labourer", "has_aadhaar": True}
_PMAY = {"age": {"min": 21, "max": 55}, "income": {"max": 5_999}, "has_aadhaar": True}
_UNORGANISED = {"worker_type": "unorganised", "has_epfo": False, "has_esic": False, "has_aadhaar": True}


def _scheme(name: str, conditions: Json, *papers: str) -> Json:
    return {"name": name, "conditions": conditions, "papers": papers}


CLASSIC = rulebook_from_json([_scheme("PMKVY", _PMKVY), _scheme("MGNREGS", _MGNREGS), _scheme("PMAY", _PMAY)])

WALK_IN = rulebook_from_json(
    [
        _scheme(
            "PMMVY",
            {
                "age": {"min": 18},
                "is_pregnant": True,
                "first_child": True,
                "has_bank_account": True,
                "has_aadhaar": True,
                "is_govt_employee": False,
            },
            "aadhaar_card",
            "bank_passbook",
        ),
        _scheme("PMKVY", _PMKVY, "income_certificate"),
        _scheme("MGNREGS", _MGNREGS, "aadhaar_card"),
        _scheme("PMAY", {**_PMAY, "has_pucca_house": False}, "aadhaar_card", "income_certificate"),
        _scheme(
            "PM_SYM",
            {
                **_UNORGANISED,
                "age": {"min": 18, "max": 40},
                "income": {"max": 14_999},
                "not_nps": True,
                "is_income_tax_payer": False,
                "has_bank_account": True,
            },
            "income_certificate",
            "bank_passbook",
        ),
        _scheme(
            "AYUSHMAN_BHARAT",
            {
                "family_income": {"max": 49_999},
                "has_aadhaar": True,
                "is_govt_employee": False,
                "is_income_tax_payer": False,
            },
            "income_certificate",
        ),
        _scheme(
            "NFSA",
            {"age": {"min": 18}, "income": {"max": 9_999}, "has_aadhaar": True, "is_income_tax_payer": False},
            "aadhaar_card",
            "income_certificate",
        ),
        _scheme("E_SHRAM", {**_UNORGANISED, "age": {"min": 16, "max": 59}}, "aadhaar_card"),
    ]
)
