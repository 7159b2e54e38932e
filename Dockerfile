# One image for every service and the CLI.
FROM python:3.11-slim-bookworm AS build
RUN pip install --no-cache-dir 'uv>=0.14,<0.15'
ENV UV_PROJECT_ENVIRONMENT=/opt/cdgrs
WORKDIR /src
COPY pyproject.toml uv.lock ./
RUN uv sync --frozen --no-dev --extra tracing --no-install-project
COPY . .
RUN uv sync --frozen --no-dev --extra tracing --no-editable

FROM python:3.11-slim-bookworm
COPY --from=build /opt/cdgrs /opt/cdgrs
ENV PATH=/opt/cdgrs/bin:$PATH OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 MALLOC_ARENA_MAX=2
# Kernels are compiled now, for any processor of this architecture, so that a replica starts quickly.
ENV NUMBA_CPU_NAME=generic NUMBA_CACHE_DIR=/tmp/numba
# 999 is also the user of the official Redis image, which reads its password from /secrets.
RUN python -m cdgrs_domain.precompile \
    && python -m cdgrs_aggregator.planning.precompile \
    && mv /tmp/numba /opt/numba && chmod -R a+rX /opt/numba \
    && useradd --system --uid 999 cdgrs \
    && install -d -o cdgrs -m 700 /secrets
USER 999
# numba reads only a cache that it can also write, and /tmp is the one place that is writable.
ENTRYPOINT ["sh", "-c", "cp -rn /opt/numba /tmp/ && exec \"$@\"", "--"]
CMD ["cdgrs", "--help"]
