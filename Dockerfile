FROM python:3.14-slim

RUN --mount=type=bind,target=/source \
    cp -r /source /tmp/source \
    && pip install --no-cache-dir --constraint /source/constraints.txt /tmp/source \
    && rm -r /tmp/source

# A new volume takes its owner from this folder.
RUN useradd --uid 10001 --create-home graphrec && install -d -o graphrec -g graphrec /data
USER graphrec
ENV GRAPHREC_HOME=/data/home PYTHONUNBUFFERED=1
WORKDIR /data
VOLUME /data

ENTRYPOINT ["graphrec"]
CMD ["--help"]
