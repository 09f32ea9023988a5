import csv

import pytest

from seats.brains.usage import Bill, Budget, Prices, Usage, priced
from seats.cli.costs import USAGE_FILE, write_usage


def test_prices_allow_for_the_cache_and_give_way_to_the_providers_cost():
    usage, prices = Usage(1_000_000, 600_000, 200_000, 100_000), Prices(input=2, cached=0.2, output=10)
    assert priced(usage, prices).dollars == pytest.approx(0.2 * 2 + 0.2 * 2.5 + 0.6 * 0.2 + 1)
    assert priced(Usage(10, dollars=0.0), prices).dollars == 0


@pytest.mark.parametrize(
    ("model", "cell"),
    [("@cf/llama", "'@cf/llama"), (" =1+1", "' =1+1"), ("a;=1+1", "a;'=1+1"), ("a-1", "a-1")],
)
def test_a_models_name_is_no_formula_in_the_usage_file(tmp_path, model, cell):
    (bill := Bill()).add("game", model, Usage(10))
    write_usage(tmp_path, bill)
    assert next(csv.DictReader((tmp_path / USAGE_FILE).read_text().splitlines()))["model"] == cell


def test_a_total_has_no_cost_while_one_model_has_none():
    bill = Bill()
    bill.add("game", "hosted", Usage(10, dollars=1))
    bill.add("game", "local", Usage(5))
    assert bill.total == Usage(15)


@pytest.mark.parametrize(
    ("given", "cap"),
    [
        (5000, "5,000 tokens"),
        ("5,000", "5,000 tokens"),
        (5e3, "5,000 tokens"),
        ("$5", "$5.00"),
        ("2.50 USD", "$2.50"),
    ],
)
def test_a_budget_is_read_as_people_write_it(given, cap):
    (bill := Bill()).add("game", "model", Usage(5000, dollars=5))
    assert f"budget of {cap} is spent" in Budget.parse(given).stop_reason(bill)


@pytest.mark.parametrize("given", [0, "$0", -1, 2.5, ".50", "2,50 usd", "€5", "", True, "nan"])
def test_an_unclear_budget_is_refused(given):
    with pytest.raises(ValueError, match="tokens, or dollars"):
        Budget.parse(given)
