"""The answer of the Neo4j at URI, with USERNAME and PASSWORD, to the QUERY of neighbours."""

import sys

import neo4j

uri, username, password, query, name = sys.argv[1:]
with neo4j.GraphDatabase.driver(uri, auth=(username, password)) as driver:
    [near] = driver.execute_query(query, down=[name], up=[name], database_="neo4j").records
for edge in near["down"] + near["up"]:
    print(*edge, sep="\t")
