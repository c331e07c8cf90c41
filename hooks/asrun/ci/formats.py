"""A summary as JSON, and as JUnit XML."""

import json
import re
from collections import Counter, defaultdict
from dataclasses import asdict
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from asrun.ci.summary import Entry, Summary

FORMAT = 1
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def as_json(summary: Summary) -> str:
    """In ASCII, so that no terminal's encoding can damage it."""
    cells = [
        {
            "name": entry.cell.name,
            "address": entry.cell.address,
            "device": entry.cell.device,
            "build": entry.cell.build or None,
            "quote": entry.cell.case if entry.cell.quote else None,
            "record": entry.cell.file,
            "required": entry.required,
            "state": entry.status.state,
            "changed": entry.status.changed,
            "verdict": entry.verdict,
            "exit": entry.fault,
            "message": entry.message,
            "places": [asdict(place) for place in entry.places],
        }
        for entry in summary.entries
    ]
    document = {
        "format": FORMAT,
        "command": summary.command,
        "exit": summary.exit,
        "counts": Counter(entry.verdict for entry in summary.entries),
        "cells": cells,
        "orphans": summary.orphans,
    }
    return json.dumps(document, indent=2)


def as_junit(summary: Summary) -> str:
    """A suite for each experiment, and a test for each cell."""
    experiments = defaultdict(list)
    for entry in summary.entries:
        experiments[entry.cell.experiment].append(entry)
    root = Element("testsuites", _counts(summary.entries), name=f"asrun {summary.command}")
    for name, entries in experiments.items():
        suite = SubElement(root, "testsuite", _counts(entries), name=name)
        for entry in entries:
            case = SubElement(suite, "testcase", classname=name, name=entry.cell.name)
            for place in entry.places[:1]:
                case.attrib |= {"file": place.file, "line": str(place.line)}
            if tag := _tag(entry):
                headline = entry.message.partition("\n")[0]
                SubElement(case, tag, type=entry.verdict, message=headline).text = entry.message
    indent(root)
    text = _NOT_XML.sub(lambda found: ascii(found[0])[1:-1], tostring(root, "unicode"))
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{text}\n'


def _tag(entry: Entry) -> str:
    return ("skipped" if entry.message else "", "failure", "error")[entry.fault]


def _counts(entries: list[Entry]) -> dict[str, str]:
    tags = Counter(map(_tag, entries))
    counts = {"failures": tags["failure"], "errors": tags["error"], "skipped": tags["skipped"]}
    return {key: str(count) for key, count in {"tests": len(entries), **counts}.items()}
