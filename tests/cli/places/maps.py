"""Small maps in each format."""

import json

import duckdb
import osmium
from osmium.osm.mutable import Node, Relation, Way

LATITUDE, LONGITUDE = 60.17, 24.94
STEP = 0.001  # About 110 m to the north.


def node(number, north=None, **tags):
    """It lies `north` steps from the origin; by default, as many as its number."""
    latitude = LATITUDE + STEP * (number if north is None else north)
    return Node(id=number, location=(LONGITUDE, latitude), tags=tags)


def cafe(number, north=None, **tags):
    return node(number, north, **{"amenity": "cafe", "name": f"Cafe {number}"} | tags)


def building(number, north, **tags):
    """A way and its nodes, around the point `north` steps from the origin."""
    corners = [(-1, -1), (-1, 1), (1, 1), (1, -1)]
    nodes = [
        Node(id=1000 * number + n, location=(LONGITUDE + x * STEP / 4, LATITUDE + (north + y / 4) * STEP))
        for n, (x, y) in enumerate(corners)
    ]
    return [*nodes, Way(id=number, nodes=[one.id for one in (*nodes, nodes[0])], tags=tags)]


def relation(number, ways, **tags):
    return Relation(id=number, members=[("w", way, "outer") for way in ways], tags=tags)


def write_osm(path, *things):
    with osmium.SimpleWriter(str(path), overwrite=True) as writer:
        for thing in sorted(things, key=lambda one: ([Node, Way, Relation].index(type(one)), one.id)):
            writer.add(thing)
    return path


def feature(properties, coordinates=(LONGITUDE, LATITUDE), shape="Point", **members):
    geometry = {"type": shape, "coordinates": coordinates}
    return {"type": "Feature", **members, "geometry": geometry, "properties": properties}


def collection(*features):
    return json.dumps({"type": "FeatureCollection", "features": features}, ensure_ascii=False)


def write_overture(path, rows, geometry="ST_AsWKB(point::GEOMETRY)", taxonomy=True):
    """A row is an id, a name, the categories from widest to narrowest, a confidence and a status."""
    kinds = (
        "{'primary': kinds[-1], 'hierarchy': kinds, 'alternates': ['thai_restaurant']} AS taxonomy"
        if taxonomy
        else "{'primary': kinds[-1], 'alternate': ['thai_restaurant']} AS categories"
    )
    with duckdb.connect() as database:
        database.execute("CREATE TABLE t (id TEXT, name TEXT, kinds TEXT[], confidence DOUBLE, status TEXT)")
        database.executemany("INSERT INTO t VALUES (?, ?, ?, ?, ?)", rows)
        database.sql(
            f"""SELECT id, {geometry} AS geometry,
                {{'xmin': 24.94, 'xmax': 24.94, 'ymin': 60.17, 'ymax': 60.17}} AS bbox,
                {{'primary': name, 'common': MAP {{'en': 'Harbour'}}}} AS names, {kinds}, confidence,
                {{'wikidata': NULL::TEXT, 'names': {{'primary': 'Chain'}}}} AS brand,
                status AS operating_status
            FROM t, (SELECT 'POINT (24.94 60.17)' AS point)"""
        ).write_parquet(str(path))
    return path
