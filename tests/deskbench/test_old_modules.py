import sys

import pytest


@pytest.fixture
def shop(tmp_path, monkeypatch):
    (tmp_path / "shop").mkdir()
    (tmp_path / "shop/till.py").write_text("PRICE = 3\nclass Receipt: ...\n")
    (tmp_path / "shop/__init__.py").write_text(
        "from deskbench.old_modules import keep_old_module\n"
        "keep_old_module('shop.drawer', 'shop.till', Slip='Receipt')\n"
    )
    monkeypatch.syspath_prepend(tmp_path)
    yield
    for name in ("shop", "shop.till", "shop.drawer"):
        sys.modules.pop(name, None)


def test_old_names_give_the_moved_objects(shop):
    from shop.drawer import PRICE, Slip
    from shop.till import Receipt

    assert (PRICE, Slip) == (3, Receipt)


def test_the_new_home_is_imported_only_when_a_name_is_asked_for(shop):
    import shop.drawer

    assert not hasattr(shop.drawer, "__file__")
    assert "shop.till" not in sys.modules
    assert shop.drawer.__all__ == ["PRICE", "Receipt", "Slip"]
    with pytest.raises(ImportError):
        from shop.drawer import absent  # noqa: F401
