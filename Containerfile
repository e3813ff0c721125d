# An image that grades in the sandbox. docs/grading.md says how to build and run it.
ARG BASE=docker.io/library/debian:12-slim
FROM ${BASE}

RUN apt-get update \
    && apt-get install -y --no-install-recommends bubblewrap ca-certificates python3-venv \
    && rm -rf /var/lib/apt/lists/*

COPY dist/coursekit-*.whl /tmp/
RUN python3 -m venv /opt/venv && /opt/venv/bin/pip install --no-cache-dir /tmp/coursekit-*.whl && rm /tmp/*.whl

# Compiled once, for any CPU.
ENV COURSEKIT_CACHE=/opt/cache NUMBA_CPU_NAME=generic HOME=/tmp
RUN /opt/venv/bin/python -c "from coursekit.games import warm_up; warm_up()" && chmod -R a+rX /opt && rm -rf /tmp/.[a-z]*

USER 1000
WORKDIR /work
ENTRYPOINT ["/opt/venv/bin/coursekit"]
