# The web service. docker-compose.yml runs it beside Neo4j; see docs/service.md.
FROM python:3.12-slim

RUN --mount=type=bind,target=/source,rw pip install --no-cache-dir /source \
    && useradd --create-home regugraph \
    && install -d -o regugraph -m 700 /data

USER regugraph
ENV REGUGRAPH_HOME=/data REGUGRAPH_DOWNLOADS=/data/downloads
EXPOSE 8000
CMD ["regugraph", "serve", "--host", "0.0.0.0"]
