"""What the libraries show to a program that links them."""
import re

import pytest

import command
from schema import ROOT

SHARED, STATIC = command.BUILD / "libtrace/libtrc.so", command.BUILD / "libtrace/libtrc.a"

pytestmark = pytest.mark.unsanitized("a sanitizer adds symbols and libraries of its own")


def defined_symbols(*words):
    lines = command.run(["nm", "--defined-only", "--extern-only", *words]).out.splitlines()
    return {line.split()[2] for line in lines if len(line.split()) == 3}


def declared_names():
    """The functions and variables of the public headers, whether or not they are marked."""
    text = command.run(["cc", "-E", "-P", "-I", ROOT / "libtrace/include", "-x", "c", "-"],
                       input=b"#include <trc.h>\n#include <trc_query.h>\n").out
    while "{" in text:
        text = re.sub(r"\{[^{}]*\}", ";", text)
    statements = [part for part in text.split(";") if not re.search(r"\b(static|typedef)\b", part)]
    found = (re.search(r"\b(trc_\w+)\(", part) or re.search(r"\bextern\b.* (trc_\w+)$", part)
             for part in statements)
    return {match[1] for match in found if match}


def dynamic_entries(kind):
    return re.findall(rf"\({kind}\).*\[(.*)\]", command.run(["readelf", "-d", SHARED]).out)


def test_the_shared_library_exports_exactly_its_api_under_one_version():
    api = declared_names()
    assert {"trc_start", "trc_query", "trc_record_", "trc_level_"} <= api
    assert defined_symbols("--dynamic", SHARED) == {"TRC_0", *(f"{name}@@TRC_0" for name in api)}


def test_the_soname_has_the_major_version():
    assert dynamic_entries("SONAME") == ["libtrc.so.0"]


def test_the_shared_library_needs_only_libc_zstd_and_protobuf_c():
    needed = {name.split(".")[0] for name in dynamic_entries("NEEDED")}
    parts_of_libc = {name for name in needed if name.startswith(("ld-", "libpthread", "libdl"))}
    assert needed - parts_of_libc == {"libc", "libzstd", "libprotobuf-c"}


def test_the_static_library_has_the_api_and_only_prefixed_symbols():
    symbols = defined_symbols(STATIC)
    assert declared_names() <= symbols
    assert {name for name in symbols if not name.startswith("trc_")} == set()
