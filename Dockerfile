# One image for every service and the CLI. Its base is a Debian or Ubuntu with Python 3.11 or later, and venv.
ARG PYTHON_IMAGE=python:3.11-slim-bookworm

FROM $PYTHON_IMAGE AS tools
ARG PIP_INDEX_URL
# The second file is optional: the authorities that sign a private index's certificate. COPY needs one that exists.
COPY LICENSE index-authorities.pe[m] /src/
ENV PIP_CERT=/etc/ssl/certs/ca-certificates.crt SSL_CERT_FILE=/etc/ssl/certs/ca-certificates.crt \
    UV_DEFAULT_INDEX=${PIP_INDEX_URL:-https://pypi.org/simple} UV_NO_CACHE=1 UV_HTTP_TIMEOUT=300 PATH=/opt/tools/bin:$PATH
RUN if [ -f /src/index-authorities.pem ]; then cat /src/index-authorities.pem >> $PIP_CERT; fi \
    && python3 -m venv --without-pip /opt/libraries \
    && python3 -m venv /opt/tools \
    && pip install --quiet --no-cache-dir --timeout 300 --index-url "$UV_DEFAULT_INDEX" 'uv>=0.14,<0.15' hatchling

# An export keeps the lock's versions and hashes, lets any index serve the files, and changes only with them.
FROM tools AS project
COPY . /src
RUN cd /src && uv export --quiet --frozen --no-dev --extra tracing --no-emit-local --no-annotate -o /requirements.txt \
    && hatchling build --target wheel --directory /wheels \
    && uv pip install --quiet --compile-bytecode --no-deps --python /opt/libraries --target /opt/cdgrs /wheels/*.whl

FROM tools AS libraries
COPY --from=project /requirements.txt /
RUN uv pip install --quiet --python /opt/libraries --requirement /requirements.txt \
    && cd /opt/libraries/lib/python3*/site-packages \
    && find numba numpy scipy -type d -name tests -prune -exec rm -r {} + \
    && /opt/libraries/bin/python -m compileall -q -j 0 .

FROM $PYTHON_IMAGE
# 999 is also the user of the official Redis image, which reads its password from /secrets.
RUN echo 'cdgrs:x:999:999::/tmp:/bin/sh' >> /etc/passwd && install -d -o 999 -m 700 /secrets
COPY --from=libraries /opt/libraries /opt/libraries
# Kernels are compiled now, for any processor of this architecture, so that a replica starts quickly.
ENV PATH=/opt/cdgrs/bin:/opt/libraries/bin:$PATH PYTHONPATH=/opt/cdgrs \
    OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 MALLOC_ARENA_MAX=2 \
    NUMBA_CPU_NAME=generic NUMBA_CACHE_DIR=/tmp/numba
COPY --from=project /opt/cdgrs /opt/cdgrs
RUN python -m cdgrs_domain.precompile \
    && python -m cdgrs_aggregator.planning.precompile \
    && mv /tmp/numba /opt/numba && chmod -R a+rX /opt/numba
USER 999
# numba reads only a cache that it can also write, and /tmp is the one place that is writable.
ENTRYPOINT ["sh", "-c", "cp -rn /opt/numba /tmp/ && exec \"$@\"", "--"]
CMD ["cdgrs", "--help"]
