"""explain --flame."""

import random
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from xml.etree import ElementTree

import pytest

from tests.cli.program import explain
from tests.cli.spans import GROUP_OF, GROUPS, Request, lines, piece, random_request, slow_request

SVG = "{http://www.w3.org/2000/svg}"

Stack = tuple[str, ...]


@dataclass(frozen=True)
class Frame:
    title: str
    x: float
    y: float
    width: float
    fill: str

    @property
    def name(self) -> str:
        return self.title.rsplit(": ", 1)[0]


def draw(folder: Path, *requests: Request) -> ElementTree.Element:
    explain(lines(*requests), "--flame", folder / "flame.svg")
    return ElementTree.parse(folder / "flame.svg").getroot()


def frames(svg: ElementTree.Element) -> list[Frame]:
    found = []
    for title, rect, *_ in svg.iter(f"{SVG}g"):
        x, y, width = (float(rect.attrib[key]) for key in ("x", "y", "width"))
        found.append(Frame(title.text or "", x, y, width, rect.attrib["fill"]))
    return found


def stacks(svg: ElementTree.Element) -> dict[Stack, Frame]:
    """Each frame that is wide enough to see, under the names of those that it stands on."""
    visible = sorted((each for each in frames(svg) if each.width > 2), key=lambda each: -each.y)
    return {
        tuple(
            below.name
            for below in visible
            if below.y >= frame.y and below.x <= frame.x + frame.width / 2 <= below.x + below.width
        ): frame
        for frame in visible
    }


def test_one_request_stacks_route_group_and_phase(tmp_path: Path) -> None:
    found = stacks(draw(tmp_path, slow_request()))
    assert {stack[2:]: frame.title for stack, frame in found.items() if len(stack) == 4} == {
        ("network", "tcp_handshake"): "tcp_handshake: 130 ms, 16.2%",
        ("network", "request_transit"): "request_transit: 65 ms, 8.1%",
        ("network", "response_transit"): "response_transit: 65 ms, 8.1%",
        ("tls", "tls_handshake"): "tls_handshake: 200 ms, 25.0%",
        ("queue", "accept_queue"): "accept_queue: 300 ms, 37.5%",
        ("application", "application"): "application: 40 ms, 5.0%",
    }
    assert found["all", "GET /v1/cart"].title == "GET /v1/cart: 800 ms, 100.0%"


@pytest.mark.parametrize("seed", range(5))
def test_requests_merge_and_every_frame_is_as_wide_as_its_time(seed: int, tmp_path: Path) -> None:
    rng = random.Random(seed)
    requests = [random_request(rng, number) for number in range(200)]
    expected: Counter[Stack] = Counter()
    for request in requests:
        request.path = rng.choice(["/", "/a", "/ab"])
        for each in request.pieces:
            route = f"{request.method} {request.path}"
            stack: Stack = ("all", route, GROUP_OF[each.phase], each.phase)
            expected.update({stack[:depth]: each.ns for depth in (1, 2, 3, 4)})

    found = stacks(draw(tmp_path, *requests))
    pixels_per_ns = found["all",].width / expected["all",]
    assert found.keys() <= expected.keys()
    for stack, ns in expected.items():
        width = found[stack].width if stack in found else 1.5
        assert width == pytest.approx(ns * pixels_per_ns, abs=1.5)


def test_frames_have_the_colours_that_the_legend_gives_their_groups(tmp_path: Path) -> None:
    svg = draw(tmp_path, Request([piece(phase, 10) for phase in GROUP_OF]))
    labels = [(text.text or "").split()[0] for text in svg.findall(f"{SVG}text[@class='legend']")]
    swatches = [rect.attrib["fill"] for rect in svg.findall(f"{SVG}rect[@x]")]
    legend = dict(zip(labels, swatches, strict=True))
    assert list(legend) == GROUPS
    assert len(set(swatches)) == len(GROUPS)

    phases = {stack[3]: frame.fill for stack, frame in stacks(svg).items() if len(stack) == 4}
    assert phases == {phase: legend[group] for phase, group in GROUP_OF.items()}


def test_names_are_text_and_never_markup(tmp_path: Path) -> None:
    path = "/</title><script>alert('&amp;\")</script>]]>"
    svg = draw(tmp_path, Request(path=path + "\x00\x1b\uffff"))
    assert frames(svg)[1].name == f"GET {path}\ufffd\ufffd\ufffd"
    tags = {element.tag.removeprefix(SVG) for element in svg.iter()}
    assert tags == {"svg", "style", "rect", "text", "g", "title"}


@pytest.mark.parametrize(("count", "named"), [(70, 64), (5000, 1)])
def test_the_size_is_bounded_however_many_paths(count: int, named: int, tmp_path: Path) -> None:
    requests = [Request(number=n, path=f"/item/{n}/" + "x" * 500) for n in range(1, count)]
    svg = draw(tmp_path, *requests, Request([piece("dns", 4 * count + 40)], 0, path="/slow"))
    routes = [each for each in frames(svg) if each.y == frames(svg)[1].y]
    assert (routes[0].name, routes[-1].name) == ("GET /slow", f"{count - named} other paths")
    assert len(routes) == named + 1
    assert routes[-1].x + routes[-1].width == pytest.approx(1179, abs=0.1)
    assert (tmp_path / "flame.svg").stat().st_size < 100_000
