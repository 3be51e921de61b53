FROM python:3.14-slim

ENV CITEWELL_DATA_DIR=/data \
    CITEWELL_DOWNLOADS_DIR=/downloads \
    PATH=/app/.venv/bin:$PATH \
    PIP_NO_CACHE_DIR=1 \
    PYTHONUNBUFFERED=1

WORKDIR /app
COPY . .
RUN scripts/setup \
    && useradd --create-home --uid 1000 citewell \
    && install -d -o citewell /data /downloads

USER citewell
# The programs and default models are part of the image, so a container needs no network.
RUN CITEWELL_DATA_DIR=/tmp/build citewell download && rm -r /tmp/build

VOLUME /data
EXPOSE 8000
ENTRYPOINT ["citewell"]
CMD ["serve", "--host", "0.0.0.0"]
