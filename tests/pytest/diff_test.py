"""`davsim diff` on the report folders of two suites."""

import pytest


@pytest.fixture
def suites(project):
    """Two checkouts. In the new one a case more shifts the numbers, and b.toml is slower."""
    for name in "old/cases/b", "old/cases/c", "old/cases/gone", "new/cases/a", "new/cases/c":
        project.add_case(f"{name}.toml")
    project.add_case("new/cases/b.toml", rounds=2)
    project.davsim("test old/cases --report A")
    project.davsim("test new/cases --report B")
    return project


def test_tests_match_by_name(suites):
    output = suites.davsim("diff A B")
    assert "test old/cases/b.toml\nkernel copy" in output and "copy.asc:" in output
    assert "gone.toml is only in A" in output and "a.toml is only in B" in output
    assert "1 of 2 compared tests changed" in output
    assert "regression: old/cases/b.toml takes +" in suites.davsim("diff A B --fail-above 5", status=1)
    suites.davsim("diff A B --fail-above 200")
    suites.davsim("diff B A --fail-above 0")
    assert "one test's folder" in suites.davsim("diff A B/0001-a", status=2)

    # As version 0.1.0 wrote them.
    for file in suites.folder.glob("?/*/test.json"):
        file.unlink()
    assert suites.davsim("diff A B") == output


def test_a_failure_is_no_speedup_and_a_stale_report_does_not_count(suites):
    (suites.folder / "new/cases/a.toml").unlink()
    suites.add_case("new/cases/b.toml")
    suites.write("new/cases/c.toml", 'kernel = "missing.so"')
    suites.davsim("test new/cases --report B", status=1)
    output = suites.davsim("diff A B --fail-above 5", status=1)
    assert "0 of 1 compared tests changed" in output and "regression: old/cases/c.toml failed in B" in output

    suites.davsim("test old/cases --report untimed --set run.skip=timing")
    assert "has no timed launch in B" in suites.davsim("diff A untimed --fail-above 5", status=1)
    assert "nothing was compared" in suites.davsim("diff untimed A --fail-above 5", status=2)
