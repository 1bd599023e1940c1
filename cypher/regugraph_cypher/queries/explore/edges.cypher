// The edges from the entities named in $down and to those in $up, under any name that a gene was
// loaded by; and the published networks. One row of lists travels much faster than a row an edge.
RETURN
  COLLECT {
    UNWIND $down AS name
    MATCH (:Entity:Regugraph {name: name})-[:SAME_AS*0..2]-(regulator:Entity)
    MATCH (regulator)-[e:EXPRESSION|PROMOTER_BINDING]->(target)
    RETURN [e.load, regulator.name, target.name, e.sign, type(e), e.network, e.pmids]
  } AS down,
  COLLECT {
    UNWIND $up AS name
    MATCH (:Entity:Regugraph {name: name})-[:SAME_AS*0..2]-(target:Entity)
    MATCH (target)<-[e:EXPRESSION|PROMOTER_BINDING]-(regulator)
    RETURN [e.load, regulator.name, target.name, e.sign, type(e), e.network, e.pmids]
  } AS up,
  COLLECT { MATCH (network:Network:Regugraph) RETURN [network.key, network.demo] } AS networks
