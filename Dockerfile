FROM python:3.12-slim

ENV PYTHONUNBUFFERED=1 PIP_NO_CACHE_DIR=1 PIP_DISABLE_PIP_VERSION_CHECK=1
WORKDIR /build
COPY requirements.txt .
RUN pip install --no-deps --requirement requirements.txt
COPY . .
RUN pip install --no-deps . \
    && install -m 755 config/entrypoint.sh /usr/local/bin/deskbench-entrypoint \
    && useradd --uid 1000 --home-dir /data deskbench \
    && install -d -o deskbench -g deskbench /data

# All that the program writes goes to /data, so the root file system can be read-only. A Space runs as user 1000.
ENV DESKBENCH_HOME=/data HOME=/data TMPDIR=/data
VOLUME /data
WORKDIR /data
USER 1000

EXPOSE 7860 8000
HEALTHCHECK --interval=15s --timeout=10s --start-period=60s \
    CMD ["python", "-c", "import http.client as h; c = h.HTTPConnection('127.0.0.1', 7860, timeout=8); c.request('GET', '/health'); exit(c.getresponse().status != 200)"]
ENTRYPOINT ["deskbench-entrypoint"]
CMD ["deskbench", "serve", "--host", "0.0.0.0", "--port", "7860", "--port", "8000"]
