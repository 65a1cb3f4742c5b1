# One recipe for every service. GROUP names a dependency group in pyproject.toml:
# gateway, retrieval, linker, flair (with REL), or models (the ranker and the verifier).
ARG BASE_IMAGE=python:3.11.13-slim-bookworm

FROM ${BASE_IMAGE} AS base
ENV PATH=/opt/venv/bin:$PATH PIP_NO_CACHE_DIR=1 PIP_DISABLE_PIP_VERSION_CHECK=1
RUN python3 -m venv /opt/venv

FROM base AS tools
RUN pip install "dependency-groups==1.3.*" "hatchling==1.*"
WORKDIR /source

FROM tools AS wheel
COPY . .
RUN hatchling build --target wheel && pip install --no-deps --root /installed dist/*.whl

# These lists key the layers below, so images share a layer for as long as their lists agree.
FROM tools AS requirements
ARG GROUP=gateway
COPY pyproject.toml ./
RUN dependency-groups core > /core.txt \
    && dependency-groups "$GROUP" > /group.txt \
    && sed -n '/^torch==/p' /group.txt > /torch.txt

FROM base AS dependencies
# A wheel index to try beside the default one. PyTorch's CPU index leaves out the CUDA libraries.
ARG TORCH_INDEX_URL=
COPY --from=requirements /torch.txt /opt/
RUN pip install ${TORCH_INDEX_URL:+--extra-index-url "$TORCH_INDEX_URL"} --requirement /opt/torch.txt
COPY --from=requirements /core.txt /opt/
RUN pip install --requirement /opt/core.txt
COPY --from=requirements /group.txt /opt/
RUN pip install --requirement /opt/group.txt

FROM dependencies AS service
RUN useradd --uid 10001 --user-group --no-log-init --home-dir /tmp veridic \
    && install --directory --owner veridic --group veridic /cache /data
COPY --from=wheel /installed/opt/venv /opt/venv
ENV VERIDIC_CACHE_DIR=/cache/veridic VERIDIC_DATA_DIR=/data HF_HOME=/cache/huggingface PYTHONUNBUFFERED=1
USER 10001:10001
WORKDIR /tmp
EXPOSE 8000
ENTRYPOINT ["veridic"]
CMD ["--help"]
