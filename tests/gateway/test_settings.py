import pytest
from pydantic import ValidationError

from cdgrs_gateway.http.browsers import browser_headers
from cdgrs_gateway.settings import GatewaySettings


def settings(**given):
    return GatewaySettings(domains={"hotels": "127.0.0.1:1"}, aggregator="127.0.0.1:2", **given)


def image_sources(**given):
    policy = browser_headers(settings(**given).tile_origin)["Content-Security-Policy"]
    return next(part for part in policy.split("; ") if part.startswith("img-src"))


def test_the_page_may_load_images_from_the_tile_server_and_by_default_from_no_other_site():
    assert image_sources() == "img-src 'self' data:"
    tiles = {"tile_url": "https://tiles.example.org:8443/a/{z}/{y}/{x}?key=1", "tile_attribution": "Ours"}
    assert image_sources(**tiles) == "img-src 'self' data: https://tiles.example.org:8443"


@pytest.mark.parametrize(
    "url",
    [
        "tiles.example.org/{z}/{x}/{y}.png",
        "https://tiles.example.org/tiles.png",
        "https://{s}.example.org/{z}/{x}/{y}.png",
        "https://tiles.example.org/{z}/{x}/{y}{r}.png",
        "https://tiles.example.org; script-src */{z}/{x}/{y}",
    ],
)
def test_a_tile_address_that_the_page_could_not_use_is_refused(url):
    with pytest.raises(ValidationError, match="must be an address such as"):
        settings(tile_url=url, tile_attribution="Ours")


def test_tiles_need_their_attribution():
    with pytest.raises(ValidationError, match="CDGRS_TILE_ATTRIBUTION: is required"):
        settings(tile_url="https://tiles.example.org/{z}/{x}/{y}.png")
