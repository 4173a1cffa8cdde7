"""The sites that are chosen in the libraries that people run, checked against objdump."""

import re
from functools import partial

import pytest

from lab.process import run
from lab.servers.applications import BoringSsl, Node
from lab.servers.proxies import RELEASE_BY_OPENSSL, HaProxy
from lab.servers.server import BUILT
from tests.live.host.observing import doctor

EMULATED = re.compile(r"push|j[a-z]+")
KINDS = {v: partial(HaProxy, openssl=v) for v in RELEASE_BY_OPENSSL} | {"BoringSSL": BoringSsl}


@pytest.fixture(autouse=True)
def built_servers(unavailable):
    if not BUILT.exists():
        unavailable("the servers are missing: run scripts/build-servers, on Debian for x86-64")


def test_a_program_that_maps_itself_many_times_is_one_file(lab):
    node = lab.server(Node)
    _, _, (server,) = doctor(lab, "--pid", node.pid)
    assert [file["path"] for file in server["files"]] == [str(node.exe)]


def mnemonics_by_offset(library):
    """Of every instruction in .text, decoded from its start."""
    headers = run("objdump", "--section-headers", library)
    address, offset = re.search(r"\.text +\w+ +(\w+) +\w+ +(\w+)", headers).groups()
    listing = run("objdump", "--disassemble", "--no-show-raw-insn", "--section=.text", library)
    return {
        int(at, 16) - int(address, 16) + int(offset, 16): mnemonic
        for at, mnemonic in re.findall(r"^ +(\w+):\t(\w+)", listing, re.MULTILINE)
    }


@pytest.mark.parametrize("library", KINDS)
def test_sites_are_whole_instructions_of_the_cheap_kind(lab, library):
    _, _, (server,) = doctor(lab, "--pid", lab.server(KINDS[library]).pid)
    (file,) = server["files"]
    mnemonics = mnemonics_by_offset(file["path"])

    assert len(file["sites"]) == 3
    for site in file["sites"]:
        assert site["emulated"] and EMULATED.fullmatch(mnemonics[site["offset"]]), site
