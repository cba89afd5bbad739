"""A test run as JUnit XML."""

from __future__ import annotations

import re
from collections.abc import Sequence
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from click import unstyle

from earned.report.suites import failure, full_tally, reasons
from earned.report.text import printable
from earned.suite.results import CaseResult


def junit(results: Sequence[CaseResult]) -> str:
    root = Element("testsuites", _counts(results))
    for bot in dict.fromkeys(result.bot for result in results):
        own = [result for result in results if result.bot == bot]
        suite = SubElement(root, "testsuite", _counts(own), name=printable(bot))
        for result in own:
            padding = f" [padding {result.padding_pct:g}%]" if result.padding_pct else ""
            case = SubElement(
                suite,
                "testcase",
                classname=printable(f"{bot}.{result.category}"),
                name=printable(result.case + padding),
            )
            if result.status != "pass":
                message = printable(f"{full_tally(result)}: {'; '.join(reasons(result))}")
                SubElement(case, "failure" if result.status == "fail" else "error", message=message).text = unstyle(
                    failure(result)
                )
    indent(root)
    # The two non-characters are all that `printable` lets through and XML forbids.
    return re.sub("[\ufffe\uffff]", "\ufffd", tostring(root, encoding="unicode")) + "\n"


def _counts(results: Sequence[CaseResult]) -> dict[str, str]:
    statuses = [result.status for result in results]
    return {
        "tests": str(len(results)),
        "failures": str(statuses.count("fail")),
        "errors": str(statuses.count("incomplete")),
    }
