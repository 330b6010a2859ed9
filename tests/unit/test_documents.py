"""Whatever a volume is called, the report shows its name as text."""

import csv
import io
import json

from hypothesis import example, given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from ansible_collections.stowage.openstack.plugins.module_utils._operations.cleanup import documents, findings
from ansible_collections.stowage.openstack.plugins.module_utils._operations.cleanup.classify import Verdict
from tests.unit.things import NOW, seeded, volume

PIECES = [*"\\`*_[]()<>|~$@&#!=+-;,\"' \n\r\tax1é", "<b>", "&amp;", "http://", "www.", "![a](b)", ":smile:", "__"]
hostile = st.lists(st.sampled_from(PIECES), min_size=1, max_size=8).map("".join)


def report(*names, prices=None):
    verdicts = [Verdict(volume(name, volume_type=name), NOW - NOW, "failed", "It failed.") for name in names]
    groups = {"orphans": [findings.entry_for(verdict, prices) for verdict in verdicts], "kept": []}
    return groups, findings.summarise(groups["orphans"], groups, NOW, is_priced=bool(prices))


@seeded
@given(hostile)
@example("a|b\n# c")
def test_markdown(name):
    parser = MarkdownIt("commonmark").enable(["table", "strikethrough"])
    tokens, plain = (parser.parse(documents.as_markdown(*report(each))) for each in (name, "plain"))
    assert [token.type for token in tokens] == [token.type for token in plain]
    for token, control in zip(tokens, plain, strict=True):
        if control.content == "plain":
            assert {child.type for child in token.children} <= {"text"}
            assert "".join(child.content for child in token.children) == documents.one_line(name).strip()


@seeded
@given(hostile)
@example('=HYPERLINK("x")')
@example("a;=1+1")
def test_csv(name):
    text = documents.as_csv(report(name)[0])
    (row,) = csv.DictReader(io.StringIO(text))
    assert row["name"].replace("'", "") == documents.one_line(name).replace("'", "")
    for cell in (*row.values(), *text.split(";")):
        assert not cell.lstrip(' "').startswith(("=", "+", "-", "@"))


def test_totals_and_cost():
    groups, summary = report("fast", "slow", "slow", prices={"fast": 0.5, "default": 0.125})
    assert summary["by_type"] == {
        "slow": {"count": 2, "size": 20, "monthly_cost": 2.5},
        "fast": {"count": 1, "size": 10, "monthly_cost": 5.0},
    }
    assert "3 with 30 GiB, costing 7.50 a month" in documents.as_markdown(groups, summary)


def test_result_fits_awx_even_with_the_longest_names():
    groups, summary = report(*["\U0001f4be" * 255] * 2000)
    result = findings.cut_to_fit(groups, summary)
    assert len(json.dumps(result)) < 600_000
    assert len(result["orphans"]) + result["summary"]["left_out"] == 2000
